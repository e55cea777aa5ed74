#pragma once

#include "tensorflow_lite/core/graph.h"

namespace tailor {

// Establishes what graph.h promises: indices in range, constants as large as their shapes, one producer for a tensor.
// Inputs and variables lose any stored data, which nothing reads.
Status Validate(Graph& graph);

}  // namespace tailor
