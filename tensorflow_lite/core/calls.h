#pragma once

#include "tensorflow_lite/core/graph.h"

namespace tailor {

inline constexpr int kMaxCallDepth = 64;

// The options that hold the indices of the subgraphs which an op calls.
std::vector<Field<int>> CalleeFields(OpCode op);

// Each call of a subgraph is planned by itself, so a small file could ask for exponential work. This refuses recursion,
// and calls that nest too deep or add up to too much.
Status CheckCalls(const Graph& graph);

}  // namespace tailor
