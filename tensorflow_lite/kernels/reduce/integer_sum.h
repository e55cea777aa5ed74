// Sums into int32, which wrap around if they do not fit.
#pragma once

#include "tensorflow_lite/kernels/isa.h"
#include "tensorflow_lite/kernels/reduce/reduce.h"

namespace tailor::kernels {

struct ByteSums {
  Reduction of_bytes, of_int32;
};

// A table for each type, so that the linker drops the other.
struct Int8Sums : ByteSums {};
struct UInt8Sums : ByteSums {};
TAILOR_DECLARE_KERNELS(Int8Sums);
TAILOR_DECLARE_KERNELS(UInt8Sums);

}  // namespace tailor::kernels
