#include <cmath>

#include "tensorflow_lite/core/arithmetic.h"
#include "tensorflow_lite/ops/reduce/rows.h"

namespace tailor::ops {
namespace {

// Over the window around each element. Nothing is subtracted: a running sum would keep the rounding error of a large
// element that has left it.
void SumSquares(const float* in, int64_t length, int64_t radius, float* __restrict sums) {
  constexpr int64_t kLargestSummedAfresh = 8;
  if (radius <= kLargestSummedAfresh) {
    for (int64_t i = 0; i < length; ++i) sums[i] = 0;
    for (int64_t offset = -radius; offset <= radius; ++offset) {
      for (int64_t i = Most(0, -offset); i < Least(length, length - offset); ++i)
        sums[i] += in[i + offset] * in[i + offset];
    }
    return;
  }
  // With the row cut into blocks as long as a window, each window is the end of one block and the start of the next.
  const auto square = [&](int64_t i) { return i >= 0 && i < length ? double{in[i]} * in[i] : 0; };
  const int64_t window = 2 * radius + 1;
  for (int64_t first = 0; first < length; first += window) {
    double before = 0, after = 0;
    for (int64_t i = first + window - 1; i >= first; --i) {
      before += square(i - radius);
      if (i < length) sums[i] = static_cast<float>(before);
    }
    for (int64_t i = first + 1; i < Least(first + window, length); ++i)
      sums[i] += static_cast<float>(after += square(i + radius));
  }
}

}  // namespace

Status LowerLocalResponseNormalization(Lowering& op) {
  using Options = LocalResponseNormalizationOptions;
  TAILOR_TRY(ExpectRows(op));
  const int64_t radius = op.option(Options::radius);
  const float bias = op.option(Options::bias), alpha = op.option(Options::alpha), beta = op.option(Options::beta);
  TAILOR_REQUIRE(radius >= 0, "the radius must not be negative");
  const auto normalize = [=](const float* in, int64_t length, float* __restrict out) {
    SumSquares(in, length, Least(radius, length), out);
    for (int64_t i = 0; i < length; ++i) out[i] = bias + alpha * out[i];
    if (beta == 0.5f) {
      for (int64_t i = 0; i < length; ++i) out[i] = in[i] / std::sqrt(out[i]);
    } else if (beta == 0.75f) {
      for (int64_t i = 0; i < length; ++i) out[i] = in[i] / std::sqrt(out[i] * std::sqrt(out[i]));
    } else {
      for (int64_t i = 0; i < length; ++i) out[i] = in[i] * std::pow(out[i], -beta);
    }
  };
  EmitRows<float, float>(op, "local response", DataType::kFloat32, 5, normalize);
  return {};
}

}  // namespace tailor::ops
