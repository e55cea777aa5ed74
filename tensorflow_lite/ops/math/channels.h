// Quantization with a scale for each index along one axis.
#pragma once

#include "tensorflow_lite/core/graph.h"

namespace tailor::ops {

// Divides a tensor into runs of adjacent elements that share a scale.
class Channels {
 public:
  // `type` bounds the zero points.
  Status Set(const Quantization& quantization, const Shape& shape, DataType type);

  // Calls visit(first element, count, scale, zero point) for each run.
  template <class Visit>
  void ForEach(Visit visit) const {
    size_t channel = 0;
    for (int64_t first = 0; first < size_; first += run_) {
      visit(first, run_, quantization_.scales[channel], quantization_.zero_points[channel]);
      channel = channel + 1 < quantization_.scales.size() ? channel + 1 : 0;
    }
  }

 private:
  Quantization quantization_;
  int64_t size_ = 0, run_ = 0;
};

}  // namespace tailor::ops
