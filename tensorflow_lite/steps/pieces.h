#pragma once

#include "tensorflow_lite/steps/packing.h"

namespace tailor {

// For steps that go over a product's sums again. Calls visit(piece, its first column) on parts of the product whose
// sums stay in the cache meanwhile. A piece's output is still that of the whole.
template <class Visit>
void ForEachPiece(const kernels::Product& product, const Packing& packing, const Visit& visit) {
  constexpr size_t kCachedSums = 4096;
  const size_t width =
      product.rows * product.columns <= kCachedSums ? product.columns : packing.panel_vectors * packing.lanes;
  kernels::Product piece = product;
  for (size_t column = 0; column < product.columns; column += width) {
    piece.weights = product.weights + column * product.depth_groups * packing.group;
    piece.columns = Least(width, product.columns - column);
    visit(piece, column);
  }
}

}  // namespace tailor
