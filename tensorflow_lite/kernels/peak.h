// Loops of nothing but multiply-adds, which show the most that this processor can do.
#pragma once

#include <cstdint>

#include "tensorflow_lite/kernels/isa.h"

namespace tailor::kernels {

struct PeakKernels {
  // Each returns how many multiplies it did.
  int64_t (*floats)(int rounds);
  int64_t (*words)(int rounds);
  int64_t (*bytes)(int rounds);
};
TAILOR_DECLARE_DOT_KERNELS(PeakKernels);

}  // namespace tailor::kernels
