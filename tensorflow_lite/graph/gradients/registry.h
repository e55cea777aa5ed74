// The gradient function of each op, by family. needs.bzl lists the ops that each one applies.
#pragma once

#include "tensorflow_lite/graph/gradients/derivation.h"

namespace tailor::graph {

// Each gives null for an op of another family.
GradientFunction ElementwiseGradient(OpCode op);
GradientFunction LinearGradient(OpCode op);
GradientFunction MovementGradient(OpCode op);
GradientFunction ReductionGradient(OpCode op);
GradientFunction WindowGradient(OpCode op);

}  // namespace tailor::graph
