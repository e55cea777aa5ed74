// The largest and smallest bytes, and where the extremes of a row are.
#pragma once

#include "tensorflow_lite/kernels/isa.h"
#include "tensorflow_lite/kernels/reduce/reduce.h"

namespace tailor::kernels {

// Writes for each row or column, of at least one element, the position of its first extreme. NaNs are passed over.
struct Finder {
  void (*in_rows)(const void* in, size_t rows, size_t length, int32_t* positions, bool smallest);
  void (*in_columns)(const void* in, size_t length, size_t stride, size_t width, int32_t* positions, bool smallest);
};

struct ExtremeKernels {
  Reduction largest_int8, smallest_int8, largest_uint8, smallest_uint8;
  Finder find_float, find_int32, find_int8, find_uint8;
};
TAILOR_DECLARE_KERNELS(ExtremeKernels);

}  // namespace tailor::kernels
