// Reductions as loops over single elements, for types too rare to compile for each instruction set.
#pragma once

#include "tensorflow_lite/kernels/reduce/reduce.h"

namespace tailor::kernels {

// These ignore their scale. Integers wrap around.
extern const Reduction kInt64Sum, kInt64Product, kInt64Largest, kInt64Smallest, kFloatProduct;

}  // namespace tailor::kernels
