// float16 ops compute in float32, and round the result.
#pragma once

#include "tensorflow_lite/ops/math/elementwise.h"

namespace tailor::ops {

// Reads a float32 or float16 value as float32.
int ReadFloat(Formula& formula, Value* value);

// EmitFormula, rounding a float32 result if input 0 is float16.
Status EmitFloatFormula(Lowering& op, Formula& formula);

}  // namespace tailor::ops
