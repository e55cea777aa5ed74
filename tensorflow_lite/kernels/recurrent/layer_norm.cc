#include "tensorflow_lite/kernels/recurrent/layer_norm.h"

namespace tailor::kernels {
namespace {

int64_t HighProduct(int64_t a, int64_t b) { return (a * b + (1 << 30)) >> 31; }

// Five Newton steps from 1, with 28 fractional bits.
FixedMultiplier InverseSquareRoot(int32_t value) {
  FixedMultiplier result;
  result.mantissa = INT32_MAX;
  if (value <= 1) return result;
  result.exponent = -11;
  for (; value >= 1 << 29; --result.exponent) value /= 4;
  for (; value < 1 << 27; ++result.exponent) value *= 4;
  const int64_t half = (value / 2 + 1) / 2;
  int64_t x = 1 << 28;
  for (int step = 0; step < 5; ++step) {
    const int64_t cube = Saturate<int32_t>(HighProduct(HighProduct(x, x), x) * 64);
    x = Saturate<int32_t>((HighProduct(3 << 27, x) - HighProduct(half, cube)) * 8);
  }
  constexpr int32_t kRootOfHalf = 1518500250;
  const int excess = static_cast<int>(Most(result.exponent, 0));
  result.mantissa = static_cast<int32_t>(HighProduct(x, kRootOfHalf) << excess);
  result.exponent -= excess;
  return result;
}

}  // namespace

void NormalizeGate(const GateNorm& norm, int16_t* gate, size_t count) {
  int64_t sum = 0, squares = 0;
  for (size_t i = 0; i < count; ++i) {
    sum += gate[i];
    squares += gate[i] * gate[i];
  }
  // The mean and the normalised values have ten more fractional bits than the gate.
  const int64_t length = count, mean = sum * 1024 / length;
  const auto variance = static_cast<int32_t>((squares * ((1 << 20) / length) - mean * mean) / (1 << 20));
  const FixedMultiplier inverse_deviation = InverseSquareRoot(variance < 1 ? norm.least_variance : variance);
  for (size_t i = 0; i < count; ++i) {
    const int64_t normal = inverse_deviation(static_cast<int32_t>(1024 * gate[i] - mean));
    const int64_t weighted = normal * norm.weights[i] + norm.biases[i];
    gate[i] = Saturate<int16_t>(norm.scale(Saturate<int32_t>((weighted + (weighted > 0 ? 512 : -512)) / 1024)));
  }
}

}  // namespace tailor::kernels
