// Single conversions to and from the 16-bit float formats, held as their bits. Narrowing rounds ties to even.
#pragma once

#include <cstdint>

#include "tensorflow_lite/core/arithmetic.h"

namespace tailor::kernels {

TAILOR_INLINE float FromFloat16(uint16_t half) {
  const uint32_t magnitude = half & 0x7FFF;
  const uint32_t bits = (magnitude << 13) + ((magnitude < 0x7C00 ? 112u : 224u) << 23);
  const float value = magnitude < 0x400 ? static_cast<float>(magnitude) * 0x1p-24f : __builtin_bit_cast(float, bits);
  return half & 0x8000 ? -value : value;
}

TAILOR_INLINE uint16_t ToFloat16(float value) {
  const uint32_t bits = __builtin_bit_cast(uint32_t, value), magnitude = bits & 0x7FFFFFFF,
                 sign = (bits >> 16) & 0x8000;
  if (magnitude >= 0x47800000) return sign | (magnitude > 0x7F800000 ? 0x7E00 : 0x7C00);
  // Adding 0.5 leaves a subnormal's bits, rounded, at the bottom.
  if (magnitude < 0x38800000) return sign | (__builtin_bit_cast(uint32_t, __builtin_fabsf(value) + 0.5f) & 0x7FF);
  return sign | ((magnitude - (112u << 23) + 0xFFF + ((magnitude >> 13) & 1)) >> 13);
}

TAILOR_INLINE float FromBFloat16(uint16_t half) { return __builtin_bit_cast(float, uint32_t{half} << 16); }

TAILOR_INLINE uint16_t ToBFloat16(float value) {
  const uint32_t bits = __builtin_bit_cast(uint32_t, value);
  return value != value ? 0x7FC0 : (bits + 0x7FFF + ((bits >> 16) & 1)) >> 16;
}

}  // namespace tailor::kernels
