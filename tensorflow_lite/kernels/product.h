// The matrix product behind convolutions, fully connected layers, batched products and recurrent gates.
#pragma once

#include <cstddef>
#include <cstdint>

#include "tensorflow_lite/core/window.h"
#include "tensorflow_lite/kernels/isa.h"

namespace tailor::kernels {

// Weights are packed in panels, each some vectors of columns wide and all but the last equally so. Within a panel they
// run [depth / group][column][group], where a group is the weights that meet four bytes of a row, or if it is of 8,
// eight.
struct ProductLayout {
  int lanes;        // columns in a vector
  int max_vectors;  // in a panel
  int group;
  int activation_offset;    // 8-bit: a staged value is the input, taken as 0 to 255, less this
  bool has_excess = false;  // 8-bit: each sum gains something that depends on its column alone; see sum_columns
};

// Row r of the left side is, for each tap t, `run` bytes at input + row_offsets[r] + tap_offsets[t]. A convolution thus
// needs no copy of its windows.
struct Product {
  const std::byte* input;
  const ptrdiff_t* row_offsets;
  const ptrdiff_t* tap_offsets;
  size_t rows, taps, run;  // `run` is whole groups

  const std::byte* weights;
  size_t panel_vectors, columns;
  size_t depth_groups, first_group;  // how deep the panels are, and where in them to start

  std::byte* output;
  size_t output_stride;  // bytes

  size_t weight_stride = 0;  // float32 weights may be a plain [depth][columns] matrix, with rows this many bytes apart
};

// Copies rows of the input to scratch, with padding on both sides, as the product wants to read them. It may write a
// vector past the end.
struct Staging {
  const std::byte* input;
  ptrdiff_t input_stride;
  size_t rows, before, count, after;  // the last three in bytes of input
  std::byte* output;
  size_t output_stride;
  uint8_t padding;  // as the input would hold it
  bool is_signed;
};

// Arrays with an entry for each column are padded to whole vectors.
struct FloatFinish {
  const float* bias;
  Clamp clamp;
};

// In the signed domain: a uint8 output's zero point and bounds are less 128.
struct Requantization {
  int32_t zero_point, min, max;
  bool is_unsigned;
  bool saturates = false;  // the bounds are those of the type, and no scale is large enough to overflow a sum
};

struct IntegerFinish {
  const int32_t* column_terms;  // what each sum starts from
  const int32_t* row_terms;     // likewise, or null
  const float* scales;
  Requantization requantization;
};

struct FloatProduct {
  ProductLayout layout;
  void (*stage)(const Staging&);
  void (*multiply)(const Product&, const FloatFinish&);
};
TAILOR_DECLARE_KERNELS(FloatProduct);

// 8-bit activations and weights.
struct ByteProduct {
  ProductLayout layout;
  void (*stage)(const Staging&);
  // Writes `factor` times the sum of each row's first `run` staged values of each tap.
  void (*sum_rows)(const Product&, size_t run, int32_t factor, int32_t* sums);
  // Writes what `multiply` would add for a row with one value throughout the whole depth.
  void (*sum_columns)(const Product&, int32_t staged_value, int32_t* sums);
  void (*multiply)(const Product&, const IntegerFinish&);
};

// To 8-bit results.
struct Int8Product : ByteProduct {};
TAILOR_DECLARE_DOT_KERNELS(Int8Product);

// To the int32 sums themselves.
struct SumProduct : ByteProduct {};
TAILOR_DECLARE_DOT_KERNELS(SumProduct);

// int16 activations and 8-bit weights, to int32 sums. These are exact up to a depth of kExactInt16Depth.
struct Int16Product {
  ProductLayout layout;
  void (*stage)(const Staging&);
  void (*multiply)(const Product&, const IntegerFinish&);
};
TAILOR_DECLARE_DOT_KERNELS(Int16Product);
inline constexpr int kExactInt16Depth = 504;

}  // namespace tailor::kernels
