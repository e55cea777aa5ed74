// Fetching, checking and stacking the many tensors of a recurrent op.
#pragma once

#include <vector>

#include "tensorflow_lite/ops/common/checks.h"

namespace tailor::ops {

using Values = std::vector<Value*>;

// Null if the input is absent or empty.
Value* OptionalInput(const Lowering& op, int position);
Status ShapedInput(const Lowering& op, int position, const Shape& shape, Value*& value);
// A variable tensor of `size` elements, in any shape.
Status StateInput(const Lowering& op, int position, DataType type, int64_t size, Value*& value);
// Null values pass.
Status ExpectTypes(const Values& values, DataType type, const char* role);

// Parts of one shape joined along their first axis, so that one product serves every gate. Null without parts. Their
// type is as wide as `type`, or else `type` is float32 and they are bytes to dequantize.
Value* Stack(Lowering& op, const Values& parts, DataType type);

// Emits input * weights + bias, and makes `output` of [rows, N]. `weights` are stacked, and `bias` may be null.
using Product = Status (*)(Lowering& op, Value* input, const Values& weights, Value* bias, Value*& output);

// The shape of such an output.
Shape ProductShape(const Value& input, const Value& weights);

}  // namespace tailor::ops
