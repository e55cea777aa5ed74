// float32 reductions.
#pragma once

#include "tensorflow_lite/kernels/isa.h"
#include "tensorflow_lite/kernels/reduce/reduce.h"

namespace tailor::kernels {

struct FloatReduceKernels {
  Reduction sum, largest, smallest;
  // Divides a row by its Euclidean norm, or by a millionth if that is larger.
  void (*normalize)(const float* in, size_t length, float* out);
};
TAILOR_DECLARE_KERNELS(FloatReduceKernels);

}  // namespace tailor::kernels
