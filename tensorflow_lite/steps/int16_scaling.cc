#include "tensorflow_lite/steps/int16_scaling.h"

#include "tensorflow_lite/kernels/fixed_point.h"
#include "tensorflow_lite/steps/requantization.h"

namespace tailor {
namespace {

constexpr int64_t kWidestVector = 16;
// The kernel rounds ties to even. These break them first, and are too small to move anything else.
constexpr double kTiesUpward = 0x1p-36, kTiesOutward = 1 + 0x1p-50;

}  // namespace

Status Int16Scaling::Load(const LinearStep& step, int64_t channels) {
  clamp_ = step.clamp;
  for (auto* array : {&bias_, &multipliers_, &offsets_}) TAILOR_TRY(array->Allocate(channels + kWidestVector));
  for (int64_t channel = 0; channel < channels; ++channel) {
    if (const Value* bias = step.bias) {
      bias_[channel] = static_cast<double>(bias->type == DataType::kInt64 ? bias->as<int64_t>()[channel]
                                                                          : bias->as<int32_t>()[channel]);
    }
    const double real = double{step.input()->scale()} * WeightScale(*step.weights, channel) / step.output()->scale();
    const kernels::FixedMultiplier fixed(real);
    const double unit = __builtin_ldexp(1, fixed.exponent);
    switch (rounding_) {
      case Linear::Rounding::kExact:
        multipliers_[channel] = real * kTiesOutward;
        break;
      case Linear::Rounding::kShortMultiplier:
        multipliers_[channel] =
            static_cast<double>(Least((fixed.mantissa + int64_t{0x8000}) >> 16, 0x7FFF)) * 0x1p-15 * unit;
        offsets_[channel] = kTiesUpward;
        break;
      case Linear::Rounding::kTwice:
        multipliers_[channel] = fixed.mantissa * 0x1p-31 * unit;
        offsets_[channel] = kTiesUpward + (fixed.exponent < 0 ? unit / 2 : 0);
        break;
    }
  }
  return {};
}

}  // namespace tailor
