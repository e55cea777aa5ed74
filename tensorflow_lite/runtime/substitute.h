#pragma once

#include <vector>

#include "tensorflow_lite/core/graph.h"
#include "tensorflow_lite/runtime/registry.h"

namespace tailor {

// Another way to a node's outputs, from a caller that knows a cheaper one.
struct Substitute {
  const Node* node;
  std::vector<int> inputs;
  LowerFunction lower;  // null leaves the node out
};

}  // namespace tailor
