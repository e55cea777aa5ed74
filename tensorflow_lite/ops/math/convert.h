#pragma once

#include "tensorflow_lite/steps/elementwise/formula.h"

namespace tailor::ops {

bool IsConvertible(DataType type);

// Adds the terms that turn `term` into another type, if it is not of that type already. Integers wrap around; floats
// lose their fraction, saturate at 64 bits (32 for int32) and then wrap; complex numbers lose their imaginary part.
int Convert(Formula& formula, int term, DataType type);

}  // namespace tailor::ops
