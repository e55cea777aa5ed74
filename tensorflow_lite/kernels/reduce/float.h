// float32 reductions, and the row-wise ops built of them.
#pragma once

#include "tensorflow_lite/kernels/isa.h"
#include "tensorflow_lite/kernels/reduce/reduce.h"

namespace tailor::kernels {

// Works on `rows` rows of `length` elements, both at least 1. `out` may be `in`.
using RowKernel = void (*)(const float* in, size_t rows, size_t length, float* out, float parameter);

struct FloatReduceKernels {
  Reduction sum, largest, smallest;
  RowKernel softmax;      // the parameter is beta
  RowKernel log_softmax;  // likewise
  RowKernel normalize;    // divides by the Euclidean norm, or by the parameter if that is larger
};
TAILOR_DECLARE_KERNELS(FloatReduceKernels);

}  // namespace tailor::kernels
