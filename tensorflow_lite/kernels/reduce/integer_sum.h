// Sums into int32, which wrap around if they do not fit.
#pragma once

#include "tensorflow_lite/kernels/isa.h"
#include "tensorflow_lite/kernels/reduce/reduce.h"

namespace tailor::kernels {

struct IntegerSumKernels {
  Reduction of_int8, of_uint8, of_int32;
};
TAILOR_DECLARE_KERNELS(IntegerSumKernels);

}  // namespace tailor::kernels
