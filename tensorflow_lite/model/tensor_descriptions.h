// The TFLITE_METADATA entry describes a model's inputs and outputs by position, so it must follow them when they
// change.
#pragma once

#include <string>
#include <vector>

#include "tensorflow_lite/core/status.h"

namespace tailor {

struct DescribedTensor {
  int former_position;  // negative for a new tensor, which is described by its name alone
  std::string name;
};

// Rewrites the two lists in `metadata`. Everything else in it stays, byte for byte.
Status Redescribe(std::string& metadata, const std::vector<DescribedTensor>& inputs,
                  const std::vector<DescribedTensor>& outputs);

}  // namespace tailor
