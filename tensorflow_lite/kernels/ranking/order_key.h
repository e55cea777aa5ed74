// Integers that sort as other numbers do. Compilers vectorise loops over them, and a NaN cannot upset a sort.
#pragma once

#include <bit>
#include <cstdint>

namespace tailor::kernels {

// Adding zero makes -0 into +0.
inline int32_t OrderKey(float value) {
  const auto bits = std::bit_cast<int32_t>(value + 0.0f);
  return bits ^ (bits >> 31 & INT32_MAX);
}

}  // namespace tailor::kernels
