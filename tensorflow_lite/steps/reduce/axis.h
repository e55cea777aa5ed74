#pragma once

#include "tensorflow_lite/core/shape.h"

namespace tailor {

// A tensor seen as [outer, length, inner], for work along its middle axis.
struct Axis {
  static Axis Of(const Shape& shape, int axis) {
    return {shape.Product(0, axis), shape[axis], shape.Product(axis + 1, shape.rank())};
  }

  int64_t outer = 1, length = 1, inner = 1;
};

}  // namespace tailor
