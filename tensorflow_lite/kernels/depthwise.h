// Depthwise convolution. A row of pixels is one flat run of elements, so that any number of channels fills the vectors:
// per-channel arrays are followed by a repeat of their start, and a vector loads them from its first element's channel.
#pragma once

#include "tensorflow_lite/kernels/product.h"

namespace tailor::kernels {

// `runs` runs of `length` elements in each output row, over which the same columns of the window lie inside the input.
struct FloatDepthwiseSpan {
  const float* const* input_rows;  // as many as the output rows reach; a row of zeros for padding
  float* const* output_rows;
  size_t input_offset, output_offset;  // of the first run, and for the input of its first tap
  size_t runs, length, input_step;     // runs are consecutive in the output
  size_t height, taps, tap_step;       // `taps` columns of the window

  const float* weights;  // [tap][height][pitch]
  const float* bias;
  size_t channels, pitch;
  Clamp clamp;
};

struct FloatDepthwiseKernels {
  using Function = void (*)(const FloatDepthwiseSpan&);
  static constexpr int kRows = 4;

  int lanes;
  Function one_row;
  Function several_rows[3][2];  // kRows at once, for a height of 3, 5 or 7 and a vertical stride of 1 or 2
};
TAILOR_DECLARE_KERNELS(FloatDepthwiseKernels);

// The 8-bit kernel first interleaves the rows under the window, so that one dot product covers a group of them.
struct Interleaving {
  const std::byte* const* rows;         // one group
  size_t offset, before, count, after;  // elements
  uint8_t padding;
  bool is_signed;
  int32_t* output;  // one lane for each element; four vectors past the end may be written
};

struct Int8DepthwiseTile {
  struct Vector {
    int32_t input, channel;
  };
  const Vector* vectors;  // where each vector of the output reads; padded to a multiple of four
  const int32_t* input;
  const int32_t* tap_offsets;
  size_t taps;

  const int32_t* weights;  // [tap][output row][pitch]
  const int32_t* terms;    // what each sum starts from
  const float* scales;
  size_t pitch;
  Requantization requantization;

  std::byte* outputs[2];
  size_t length;
};

struct Int8DepthwiseKernels {
  ProductLayout layout;
  void (*interleave)(const Interleaving&);
  void (*convolve[2])(const Int8DepthwiseTile&);  // one output row, or two from the same groups
};
TAILOR_DECLARE_DOT_KERNELS(Int8DepthwiseKernels);

}  // namespace tailor::kernels
