// Cutting a reduction into equal parts. The cuts depend on sizes alone, so results do not depend on the threads.
#pragma once

#include "tensorflow_lite/core/arithmetic.h"

namespace tailor::ops {

// A divisor of `length`: the largest up to `most`, or 1 if none is near it.
inline int64_t DivisorUpTo(int64_t length, int64_t most) {
  for (int64_t divisor = most; divisor > 1 && divisor > most - 256; --divisor) {
    if (length % divisor == 0) return divisor;
  }
  return 1;
}

// Into how many parts to cut rows that are combined into one, so that each thread reads those that it has just written.
inline int64_t PartsOf(int64_t rows, int64_t row_length) {
  constexpr int64_t kLeastElements = 16 << 10, kLeastRows = 7;
  return rows * row_length < kLeastElements ? 1 : DivisorUpTo(rows, Least(8, rows / kLeastRows));
}

}  // namespace tailor::ops
