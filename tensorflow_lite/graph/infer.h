#pragma once

#include "tensorflow_lite/graph/symbol.h"

namespace tailor::graph {

// Gives the operation's outputs their shapes, by planning it as the core would. Fails if no input could suit it; a
// shape that only a run can tell is left unknown.
Status InferShapes(Operation& operation, const std::vector<Result>& results);

}  // namespace tailor::graph
