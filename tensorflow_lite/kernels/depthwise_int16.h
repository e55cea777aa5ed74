#pragma once

#include "tensorflow_lite/kernels/product.h"

namespace tailor::kernels {

// Adds kRows taps from one column of the window to the sums of a run of output pixels.
struct Int16DepthwiseColumn {
  static constexpr int kRows = 3;

  const std::byte* const* rows;
  size_t offset, input_step;  // elements: to the first pixel's input, and from one to the next
  size_t pixels, pitch;       // `pitch` is the channels, padded to whole vectors
  const int32_t* weights;     // [kRows][pitch], each an int16 in the low half
  int32_t* sums;              // [pixels][pitch]
};

struct Int16DepthwiseKernels {
  int lanes;
  void (*add_column)(const Int16DepthwiseColumn&);
};
TAILOR_DECLARE_KERNELS(Int16DepthwiseKernels);

}  // namespace tailor::kernels
