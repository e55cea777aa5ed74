// Functions of int16 values by interpolation in tables, at the points and with the rounding that LiteRT uses.
#pragma once

#include <cstdint>

#include "tensorflow_lite/core/arithmetic.h"

namespace tailor::kernels {

// Any function, sampled at every 128th input.
class InterpolatedTable {
 public:
  InterpolatedTable(double (*function)(double), float input_scale, int32_t input_zero_point, float output_scale,
                    int32_t output_zero_point);

  TAILOR_INLINE int16_t operator()(int16_t x) const {
    const int16_t* pair = entries_ + 256 + (x >> 7);
    return static_cast<int16_t>(pair[0] + (((pair[1] - pair[0]) * (x & 127) + 64) >> 7));
  }

 private:
  int16_t entries_[513];
};

// The argument counts in 4096ths of a third: three times a Q3.12 number. The results are Q0.15.
class SigmoidTable {
 public:
  SigmoidTable();

  TAILOR_INLINE int16_t Logistic(int32_t x) const {
    const int32_t value = Interpolate<9>(x, 0x7FFF << 10);
    return static_cast<int16_t>(((x >= 0 ? value : (1 << 25) - value - 1) + (1 << 9)) >> 10);
  }

  // tanh(x) = 2 logistic(2x) - 1
  TAILOR_INLINE int16_t Tanh(int32_t x) const {
    const int32_t value = Interpolate<8>(x, 0xFFFF << 8) - (1 << 23);
    return static_cast<int16_t>(((x >= 0 ? value : -value - 1) + (1 << 7)) >> 8);
  }

 private:
  template <int kBits>
  TAILOR_INLINE int32_t Interpolate(int32_t x, int32_t beyond) const {
    const uint32_t magnitude = x < 0 ? 0u - x : x, index = magnitude >> kBits;
    if (index >= 255) return beyond;
    return (entries_[index] << kBits) + (magnitude & ((1 << kBits) - 1)) * (entries_[index + 1] - entries_[index]);
  }

  uint16_t entries_[256];  // 65536 logistic(i / 24)
};

}  // namespace tailor::kernels
