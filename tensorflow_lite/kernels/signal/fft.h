// Fourier transforms of lengths that are powers of two, with real and imaginary parts in separate arrays.
#pragma once

#include <cstddef>
#include <cstdint>

#include "tensorflow_lite/kernels/isa.h"

namespace tailor::kernels {

// Every array below has this many spare elements on either side.
inline constexpr size_t kFftMargin = 48;

struct SplitComplex {
  float *real, *imaginary;
};

struct FftPlan {
  size_t length;
  SplitComplex twiddles;       // exp(-2 pi i k / length), for k below length / 2
  SplitComplex real_twiddles;  // exp(-pi i k / length), for k up to length
  const uint32_t* reversed;    // k with its bits reversed
};

struct FftKernels {
  // Transforms `data`, using `spare` too. Returns the one that holds the result.
  SplitComplex (*complex)(const FftPlan& plan, SplitComplex data, SplitComplex spare);
  // Replaces 2 * length real numbers by the first length + 1 points of their transform, as interleaved pairs.
  void (*real)(const FftPlan& plan, float* samples, SplitComplex first_spare, SplitComplex second_spare);
};
TAILOR_DECLARE_KERNELS(FftKernels);

}  // namespace tailor::kernels
