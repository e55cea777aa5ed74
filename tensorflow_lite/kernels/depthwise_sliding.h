// The 8-bit depthwise convolution for square windows of 3 or 5 on Arm, and wherever there is a byte dot product. It
// walks down a column one vector wide, with the taps of a row side by side in each lane and the unfinished sums in
// registers.
#pragma once

#include "tensorflow_lite/kernels/product.h"

namespace tailor::kernels {

// Unpacking a vector of bytes gives four of lanes, of which the j-th has elements 16 b + 4 j to 16 b + 4 j + 3 in its
// b-th block. Per-channel arrays are therefore four planes, with each quad of channels in the next plane.
struct SlidingColumn {
  int32_t inputs[5];      // where each tap starts in an input row; anywhere inside it for a tap on padding
  int32_t parameters[4];  // where each of the four vectors starts in a per-channel array
  int32_t output;
  uint32_t length;
  uint32_t padded_taps;  // a bit for each
};

struct SlidingDepthwise {
  const std::byte* const* input_rows;  // all that the output rows reach
  std::byte* const* output_rows;
  size_t rows;
  const SlidingColumn* columns;
  size_t column_count;

  // Arrays of `pitch` lanes: what the sums start from, the scales, then [row of the window][group of four taps].
  const int32_t* parameters;
  size_t pitch;
  int32_t weight_zero_point;  // in the signed domain, and above -128
  uint8_t padding;
  bool is_signed;
  Requantization requantization;
};

struct SlidingDepthwiseKernels {
  using Function = void (*)(const SlidingDepthwise&);
  // By a vertical stride of 1 or 2. All null on other processors.
  Function size_3[2], size_3_with_zero_point[2], size_5[2];
};
TAILOR_DECLARE_DOT_KERNELS(SlidingDepthwiseKernels);

}  // namespace tailor::kernels
