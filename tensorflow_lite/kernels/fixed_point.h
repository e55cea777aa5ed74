// LiteRT's fixed-point multiplication, which int16 ops follow to the bit.
#pragma once

#include <cstdint>

#include "tensorflow_lite/core/arithmetic.h"

namespace tailor::kernels {

template <class T>
TAILOR_INLINE T Saturate(int64_t value) {
  constexpr int64_t kLargest = (int64_t{1} << (8 * sizeof(T) - 1)) - 1;
  return static_cast<T>(Least(Most(value, -kLargest - 1), kLargest));
}

// The real number mantissa * 2^(exponent - 31).
struct FixedMultiplier {
  FixedMultiplier() = default;
  // Magnitudes below 2^-32, and NaN, become zero; those from 2^30 up become just less than that.
  explicit FixedMultiplier(double real);

  // Rounds twice: the product's high half with ties upward, then the shift with ties away from zero.
  TAILOR_INLINE int32_t operator()(int32_t x) const {
    const int64_t scaled = exponent > 0 ? Saturate<int32_t>(x * (int64_t{1} << exponent)) : x;
    const int64_t high = (scaled * mantissa + (1 << 30)) >> 31;
    return static_cast<int32_t>(exponent < 0 ? (high + (int64_t{1} << (-exponent - 1)) - (high < 0)) >> -exponent
                                             : high);
  }

  int32_t mantissa = 0;
  int exponent = 0;
};

}  // namespace tailor::kernels
