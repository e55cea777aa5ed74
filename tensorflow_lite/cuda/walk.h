#pragma once

#include <cstdint>

#include "tensorflow_lite/delegate/interpolation.h"

namespace tailor::cuda {

// A nest of loops over memory: maps the number of a turn to an offset. With no axes, that is always 0.
struct Walk {
  static constexpr int kMaxAxes = 8;

  // Adds a loop around the others, joining it to the outermost where the two act as one.
  void Surround(int64_t count, int64_t stride) {
    if (count == 1) return;
    if (rank && stride == int64_t{counts[rank - 1]} * strides[rank - 1]) {
      counts[rank - 1] *= static_cast<uint32_t>(count);
      return;
    }
    counts[rank] = static_cast<uint32_t>(count);
    strides[rank++] = static_cast<int32_t>(stride);
  }

  TAILOR_ANYWHERE int32_t At(uint32_t turn) const {
    int32_t offset = 0;
    for (int axis = 0; axis < rank - 1; ++axis) {
      offset += static_cast<int32_t>(turn % counts[axis]) * strides[axis];
      turn /= counts[axis];
    }
    return rank ? offset + static_cast<int32_t>(turn) * strides[rank - 1] : 0;
  }

  int rank = 0;
  uint32_t counts[kMaxAxes] = {};  // the innermost first
  int32_t strides[kMaxAxes] = {};
};

}  // namespace tailor::cuda
