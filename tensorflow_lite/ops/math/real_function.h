#pragma once

#include "tensorflow_lite/core/graph.h"

namespace tailor::ops {

using RealFunction = double (*)(double);

// What a unary op computes, in a form that gives the same bits on every platform. Not for the RELU family or
// LEAKY_RELU.
RealFunction FunctionOf(const Node& node);

}  // namespace tailor::ops
