#pragma once

#include <cstddef>
#include <cstdint>

#include "tensorflow_lite/kernels/isa.h"

namespace tailor::kernels {

inline int64_t TopKScratchBytes(int64_t count) { return 16 * (count + 16); }

// Returns the positions of the `k` greatest of `count` values, greatest first and equal ones in order. They lie in the
// scratch. T is float, uint8_t, or a signed integer.
template <class T>
const int32_t* TopK(Isa isa, const T* values, int count, int k, std::byte* scratch);

}  // namespace tailor::kernels
