#include "tensorflow_lite/ops/common/checks.h"

#include <cmath>

#include "tensorflow_lite/core/arithmetic.h"

namespace tailor::ops {

Clamp RangeOf(DataType type) {
  switch (type) {
    case DataType::kInt8:
      return {INT8_MIN, INT8_MAX};
    case DataType::kUInt8:
      return {0, UINT8_MAX};
    case DataType::kInt16:
      return {INT16_MIN, INT16_MAX};
    default:
      return {};
  }
}

Status ExpectType(const Value& value, DataType type, const char* role) {
  TAILOR_REQUIRE(value.type == type, "%s must be %s, not %s", role, Name(type), Name(value.type));
  return {};
}

Status ExpectRank(const Value& value, int rank, const char* role) {
  TAILOR_REQUIRE(value.rank() == rank, "%s must have %d dimensions, but is %s", role, rank, value.Describe().c_str());
  return {};
}

Status ExpectQuantized(const Value& value, const char* role) {
  TAILOR_REQUIRE(value.quantization->scales.size() == 1, "%s must be quantized with one scale", role);
  TAILOR_REQUIRE(value.scale() > 0 && std::isfinite(value.scale()), "%s has the scale %g", role, value.scale());
  const Clamp range = RangeOf(value.type);
  const auto zero_point = static_cast<float>(value.zero_point());
  TAILOR_REQUIRE(zero_point >= range.min && zero_point <= range.max, "%s has the zero point %d, which %s cannot hold",
                 role, value.zero_point(), Name(value.type));
  return {};
}

Status ResolveAxis(int64_t axis, int rank, int& resolved) {
  TAILOR_REQUIRE(axis >= -rank && axis < rank, "axis %lld is out of range for %d dimensions",
                 static_cast<long long>(axis), rank);
  resolved = static_cast<int>(axis < 0 ? axis + rank : axis);
  return {};
}

Status FusedClamp(int activation, const Value& output, Clamp& clamp) {
  static constexpr Clamp kBounds[] = {{}, {.min = 0}, {-1, 1}, {0, 6}};
  TAILOR_REQUIRE(activation >= 0 && activation <= static_cast<int>(Activation::kRelu6),
                 "fused activation %d is not supported here", activation);
  clamp = kBounds[activation];
  const Clamp range = RangeOf(output.type);
  for (float* bound : {&clamp.min, &clamp.max}) {
    if (std::isfinite(range.min) && output.scale() > 0 && std::isfinite(*bound)) {
      *bound = std::round(*bound / output.scale()) + static_cast<float>(output.zero_point());
    }
    *bound = std::fmin(std::fmax(*bound, range.min), range.max);
  }
  return {};
}

Status ResolveWindow(int padding_mode, int input_length, WindowAxis& axis, int& output_length) {
  TAILOR_REQUIRE(padding_mode == 0 || padding_mode == 1, "padding mode %d is unknown", padding_mode);
  TAILOR_REQUIRE(axis.size > 0 && axis.stride > 0 && axis.dilation > 0,
                 "the window's size (%d), stride (%d) and dilation (%d) must be positive", axis.size, axis.stride,
                 axis.dilation);
  const int64_t span = int64_t{axis.size - 1} * axis.dilation + 1;
  TAILOR_REQUIRE(span <= INT32_MAX / 2, "a window of %d taps, %d apart, is too large", axis.size, axis.dilation);
  const int64_t starts = padding_mode == 0 ? input_length : input_length - span + 1;
  output_length = static_cast<int>(DivideUp(Most(starts, 0), axis.stride));
  const int64_t covered = int64_t{output_length - 1} * axis.stride + span;
  axis.padding = output_length ? static_cast<int>(Most(covered - input_length, 0) / 2) : 0;
  return {};
}

}  // namespace tailor::ops
