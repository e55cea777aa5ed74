#pragma once

#include "tensorflow_lite/ops/recurrent/operands.h"

namespace tailor::ops {

// Emits the exact int32 sums of input * weights + bias, with the zero points removed. `bias` may be null.
Status EmitSums(Lowering& op, Value* input, Value* weights, Value* bias, Value*& sums);

// A Product for int8 activations and symmetric int8 weights, whose scales are left to the caller.
Status IntegerProduct(Lowering& op, Value* input, const Values& weights, Value* bias, Value*& output);

// Each must have one scale.
Status ExpectAllQuantized(const Values& values, const char* role);

}  // namespace tailor::ops
