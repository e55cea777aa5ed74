#pragma once

#include "tensorflow_lite/graph/symbol.h"

namespace tailor::graph {

// How many outputs a node has, and of what type. A file declares these, so the core only checks them.
Status DeclareResults(const Operator& op, const Refs& inputs, std::vector<Result>& results);

}  // namespace tailor::graph
