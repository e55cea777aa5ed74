// Dynamic-range quantization: floats become bytes over the range that they happen to span, and sums become floats.
#pragma once

#include "tensorflow_lite/kernels/product.h"

namespace tailor::kernels {

// Always includes zero.
struct Range {
  float min = 0, max = 0;
};

// real = scale * (stored - zero_point)
struct RowScale {
  float scale;
  int32_t zero_point;
};

struct Quantizing {
  const float* input;
  size_t rows, length;
  bool is_unsigned;
  std::byte* output;
};

struct DynamicKernels {
  Range (*find_range)(const float* input, size_t count);
  RowScale (*quantize)(const float* input, size_t count, Range range, bool is_unsigned, std::byte* output);
  void (*quantize_rows)(const Quantizing&, RowScale* scales);  // each over its own range
};
TAILOR_DECLARE_KERNELS(DynamicKernels);

// output = clamp(row scale * column scale * (sum - zero point * column sum) + bias)
struct DynamicFinish {
  const RowScale* row_scales;
  const int32_t *column_sums, *excess;  // the second only if the layout has one
  const float* column_scales;
  FloatFinish floats;
};

struct DynamicProduct {
  ProductLayout layout;
  void (*stage)(const Staging&);
  void (*sum_columns)(const Product&, int32_t staged_value, int32_t* sums);
  void (*multiply)(const Product&, const DynamicFinish&);
};
TAILOR_DECLARE_DOT_KERNELS(DynamicProduct);

}  // namespace tailor::kernels
