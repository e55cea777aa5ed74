#pragma once

#include "tensorflow_lite/kernels/lanes.h"

namespace tailor::kernels::TAILOR_ISA {

// Drops the oldest value from each row of an SVDF's memory, and appends the newest.
template <class T>
static void Remember(const T* newest, size_t rows, size_t length, T* memory) {
  const T* const end = memory + rows * length;
  TAILOR_NO_UNROLL for (size_t i = 0; i < rows * length; i += hn::Lanes(kTag<T>)) {
    StoreBefore(hn::LoadU(kTag<T>, memory + i + 1), memory + i, end);
  }
  TAILOR_NO_UNROLL for (size_t row = 0; row < rows; ++row) memory[(row + 1) * length - 1] = newest[row];
}

}  // namespace tailor::kernels::TAILOR_ISA
