// Finding the greatest of 32-bit keys. Every array is followed by room for a vector.
#pragma once

#include <cstdint>

#include "tensorflow_lite/kernels/isa.h"

namespace tailor::kernels {

struct KeyKernels {
  // As OrderKey does.
  void (*from_floats)(const float* values, int count, int32_t* keys);
  // Lists, in order, the positions of at least the `k` greatest keys and of few others. Returns how many they are.
  int (*shortlist)(const int32_t* keys, int count, int k, int32_t* spare, int32_t* positions);
  // Counts for each key those that are greater.
  void (*count_greater)(const int32_t* keys, int count, int32_t* greater);
};
TAILOR_DECLARE_KERNELS(KeyKernels);

}  // namespace tailor::kernels
