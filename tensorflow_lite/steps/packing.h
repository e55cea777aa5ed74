// Puts weights in the order in which the matrix product reads them; see kernels::ProductLayout.
#pragma once

#include "tensorflow_lite/core/arithmetic.h"
#include "tensorflow_lite/kernels/product.h"
#include "tensorflow_lite/plan/program.h"

namespace tailor {

// A stack of matrices, each of `columns` by `taps` runs of weights. Runs and columns are padded with zeros.
struct Packing {
  int64_t matrices, columns, taps, run;
  bool columns_last;
  DataType type;  // float32, int8, or uint8, which is packed less 128
  int lanes, group, panel_vectors;
  bool nibbles = false;  // each byte is two int4 weights, which are packed plus 8

  void Fit(const kernels::ProductLayout& layout);

  int64_t padded_columns() const { return RoundUp(columns, lanes); }
  int64_t run_groups() const { return DivideUp(run, group); }
  int64_t activation_bytes() const { return DivideUp(4, group); }  // as the product reads them
  int64_t column_bytes() const { return taps * run_groups() * group * SizeOf(type); }
  int64_t matrix_bytes() const { return RoundUp(padded_columns() * column_bytes(), kAlignment); }

  // Matrices [first, end) of a stack.
  void Pack(const std::byte* weights, std::byte* packed, int64_t first, int64_t end) const;
  // Packs once for all plans and clones. The raw weights are then released, since they can be recovered.
  Status PackConstant(Constant& weights, std::shared_ptr<const Buffer>& packed) const;
};

}  // namespace tailor
