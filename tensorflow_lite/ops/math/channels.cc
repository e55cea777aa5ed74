#include "tensorflow_lite/ops/math/channels.h"

#include <cmath>

#include "tensorflow_lite/ops/common/checks.h"

namespace tailor::ops {

Status Channels::Set(const Quantization& quantization, const Shape& shape, DataType type) {
  const int count = static_cast<int>(quantization.scales.size()), axis = quantization.dimension;
  TAILOR_REQUIRE(count > 0, "the integer tensor must be quantized, as a whole or along one axis");
  TAILOR_REQUIRE(count == 1 || (axis >= 0 && axis < shape.rank() && shape[axis] == count),
                 "%d scales do not match axis %d of %s", count, axis, shape.ToString().c_str());
  const Clamp range = RangeOf(type);
  for (int i = 0; i < count; ++i) {
    const float scale = quantization.scales[i], zero_point = static_cast<float>(quantization.zero_points[i]);
    TAILOR_REQUIRE(scale >= 0 && std::isfinite(scale), "a scale is %g", scale);
    TAILOR_REQUIRE(zero_point >= range.min && zero_point <= range.max, "a zero point is %g", zero_point);
  }
  quantization_ = quantization;
  size_ = shape.size();
  run_ = count == 1 ? size_ : shape.Product(axis + 1, shape.rank());
  return {};
}

}  // namespace tailor::ops
