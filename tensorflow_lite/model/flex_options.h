// The options of custom ops, which are FlexBuffer maps by convention.
#pragma once

#include <span>
#include <string>

#include "tensorflow_lite/core/status.h"

namespace tailor {

struct FlexOption {
  const char* key;
  double* value;  // left as it is if the map lacks the key
};

// Verifies the map, and reads numbers and booleans from it.
Status ReadFlexOptions(const std::string& bytes, std::span<const FlexOption> options);

}  // namespace tailor
