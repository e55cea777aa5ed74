// float16 and bfloat16 ops compute in float32, and round the result.
#pragma once

#include "tensorflow_lite/ops/math/elementwise.h"

namespace tailor::ops {

inline bool IsHalf(DataType type) { return type == DataType::kFloat16 || type == DataType::kBFloat16; }

// Reads a float32 or 16-bit float value as float32.
int ReadFloat(Formula& formula, Value* value);

// EmitFormula, rounding a float32 result if input 0 has 16 bits.
Status EmitFloatFormula(Lowering& op, Formula& formula);

}  // namespace tailor::ops
