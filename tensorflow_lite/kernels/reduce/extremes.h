// The largest and smallest bytes, and where the extremes of a row are.
#pragma once

#include "tensorflow_lite/kernels/isa.h"
#include "tensorflow_lite/kernels/reduce/reduce.h"

namespace tailor::kernels {

// Writes for each row, of at least one element, the position of its first extreme. NaNs are passed over.
using FindKernel = void (*)(const void* in, size_t rows, size_t length, int32_t* positions, bool smallest);

struct ExtremeKernels {
  Reduction largest_int8, smallest_int8, largest_uint8, smallest_uint8;
  FindKernel find_float, find_int32, find_int8, find_uint8;
};
TAILOR_DECLARE_KERNELS(ExtremeKernels);

}  // namespace tailor::kernels
