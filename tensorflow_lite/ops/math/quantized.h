// Operations that take quantized values to and from real numbers.
#pragma once

#include "tensorflow_lite/kernels/elementwise/quantized.h"
#include "tensorflow_lite/ops/math/elementwise.h"

namespace tailor::ops {

// Checks that the first inputs are quantized with one scale. Unless the output is bool, checks that too. `output` gets
// its declared type and quantization.
Status ExpectQuantizedOperands(Lowering& op, int inputs, Value& output);

kernels::Encoding EncodingOf(const Value& value);

// From int8, uint8, int16 or int32 to float32.
Operation Dequantizing(kernels::Isa isa, DataType type, float scale, int32_t zero_point);
int ReadReal(Lowering& op, Formula& formula, Value* value);

// From float32 to int8, uint8 or int16. The clamp is narrowed to the type's range.
Operation Quantizing(kernels::Isa isa, DataType type, float inverse_scale, int32_t zero_point, Clamp clamp = {});

}  // namespace tailor::ops
