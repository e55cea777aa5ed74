// How the quantization of a LinearStep's tensors becomes its kernel's parameters.
#pragma once

#include "tensorflow_lite/kernels/product.h"
#include "tensorflow_lite/steps/linear.h"

namespace tailor {

// The zero point once uint8 values are moved down by 128.
inline int32_t SignedZeroPoint(const Value& value) {
  return value.zero_point() - (value.type == DataType::kUInt8 ? 128 : 0);
}

inline float WeightScale(const Value& weights, int64_t channel) {
  const std::vector<float>& scales = weights.quantization->scales;
  return scales[scales.size() > 1 ? channel : 0];
}

// From a sum to steps of the output. Capped where every sum but zero saturates anyway, so that it stays finite.
inline float SumScale(const LinearStep& step, int64_t channel) {
  const float scale = step.input()->scale() * WeightScale(*step.weights, channel) / step.output()->scale();
  return scale < 65536.0f ? scale : 65536.0f;
}

inline kernels::Requantization RequantizationOf(const LinearStep& step) {
  const bool is_unsigned = step.output()->type == DataType::kUInt8;
  const auto bound = [&](float value) {
    value -= is_unsigned ? 128 : 0;
    return static_cast<int32_t>(value < -128 ? -128 : value > 127 ? 127 : value);
  };
  const int32_t min = bound(step.clamp.min), max = bound(step.clamp.max);
  float largest = 0;
  for (float scale : step.weights->quantization->scales) largest = scale > largest ? scale : largest;
  const bool saturates = min == -128 && max == 127 && step.input()->scale() * largest / step.output()->scale() < 1;
  return {SignedZeroPoint(*step.output()), min, max, is_unsigned, saturates};
}

}  // namespace tailor
