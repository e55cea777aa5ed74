// The pieces that deal the pixels of each block of an image out to images of their own, and back.
#pragma once

#include <utility>

#include "tensorflow_lite/steps/copy.h"

namespace tailor {

// `space` is [batch, height, width, channels], and divides into blocks of the given size.
inline Piece SpaceToBatch(const Shape& space, int64_t height, int64_t width) {
  if (space.size() == 0) return Piece::Run(0);
  const int order[] = {2, 4, 0, 1, 3, 5};
  return Piece::Permutation({space[0], space[1] / height, height, space[2] / width, width, space[3]}, order);
}

inline Piece BatchToSpace(const Shape& space, int64_t height, int64_t width) {
  Piece piece = SpaceToBatch(space, height, width);
  for (kernels::CopyAxis& axis : piece.axes) std::swap(axis.from, axis.to);
  return piece;
}

}  // namespace tailor
