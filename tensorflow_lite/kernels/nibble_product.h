// A product with int4 weights that stay two to a byte, since with few rows its time is the time to fetch them.
#pragma once

#include "tensorflow_lite/kernels/dynamic.h"

namespace tailor::kernels {

// Rows of signed bytes times whole panels. A panel's weights run [depth / kGroup][column][kGroup], two to a byte and
// plus 8, and its scales [block][column].
struct NibbleProduct {
  static constexpr int kGroup = 8;

  const std::byte* input;      // as `arrange` leaves it
  const int32_t* block_terms;  // [row][block], from `arrange`
  const RowScale* row_scales;
  size_t rows, blocks, block_groups;

  const std::byte* weights;
  const std::byte* block_scales;
  bool half_scales;          // float16, not float32
  const float* column_sums;  // of the real weights
  size_t columns;
  FloatFinish finish;

  std::byte* output;
  size_t output_stride;
};

struct NibbleKernels {
  int panel_columns;
  // Reorders `blocks` blocks of bytes in place for `multiply`, and writes a term for each.
  void (*arrange)(std::byte* input, size_t blocks, size_t block_groups, int32_t* block_terms);
  void (*multiply)(const NibbleProduct&);
};
TAILOR_DECLARE_DOT_KERNELS(NibbleKernels);

}  // namespace tailor::kernels
