// Integer helpers for sizes. Always inlined, so that code built for a wider instruction set never shares them.
#pragma once

#include <cstdint>

namespace tailor {

#define TAILOR_INLINE inline __attribute__((always_inline))

TAILOR_INLINE constexpr int64_t DivideUp(int64_t value, int64_t divisor) { return (value + divisor - 1) / divisor; }
TAILOR_INLINE constexpr int64_t RoundUp(int64_t value, int64_t multiple) {
  return DivideUp(value, multiple) * multiple;
}
TAILOR_INLINE constexpr int64_t Least(int64_t a, int64_t b) { return a < b ? a : b; }
TAILOR_INLINE constexpr int64_t Most(int64_t a, int64_t b) { return a > b ? a : b; }

// The product of two sizes, or INT64_MAX when it does not fit, which every size limit then refuses.
TAILOR_INLINE int64_t SaturatingProduct(int64_t a, int64_t b) {
  int64_t product;
  return __builtin_mul_overflow(a, b, &product) ? INT64_MAX : product;
}

}  // namespace tailor
