// A float32 product with so few columns or rows that vectors run along the depth instead.
#pragma once

#include "tensorflow_lite/kernels/product.h"

namespace tailor::kernels {

struct NarrowProduct {
  static constexpr int kMostColumns = 4;
  // The weights are as in the file: [column][tap][run].
  void (*few_columns)(const Product&, const FloatFinish&);  // to a dense output
  void (*one_by_one)(const Product&, const FloatFinish&);
};
TAILOR_DECLARE_KERNELS(NarrowProduct);

}  // namespace tailor::kernels
