// Dynamic-range quantization: floats become bytes over the range that they happen to span, and sums become floats.
#pragma once

#include "tensorflow_lite/core/arithmetic.h"
#include "tensorflow_lite/kernels/product.h"

namespace tailor::kernels {

// Always includes zero.
struct Range {
  float min = 0, max = 0;
};

// real = scale * (stored - zero_point), with stored values taken as -128 to 127.
struct RowScale {
  float scale;
  int32_t zero_point;
};

struct Quantizing {
  const float* input;
  size_t rows, length;
  bool is_unsigned;  // store the values plus 128
  std::byte* output;
};

// In place: sums of products with stored values become clamp(row scale * column scale * true sum + bias).
struct Dequantizing {
  std::byte* data;
  size_t rows, columns, stride;
  const RowScale* row_scales;
  size_t row_scale_step;     // 0 if all rows share one
  int32_t zero_point_shift;  // what was added to the stored values
  const int32_t* column_sums;
  const float* column_scales;
  FloatFinish finish;
};

struct DynamicKernels {
  Range (*find_range)(const float* input, size_t count);
  RowScale (*quantize)(const float* input, size_t count, Range range, bool is_unsigned, std::byte* output);
  void (*quantize_rows)(const Quantizing&, RowScale* scales);  // each over its own range
  void (*dequantize)(const Dequantizing&);
};
TAILOR_DECLARE_KERNELS(DynamicKernels);

}  // namespace tailor::kernels
