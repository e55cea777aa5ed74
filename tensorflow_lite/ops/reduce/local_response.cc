#include <cmath>

#include "tensorflow_lite/core/arithmetic.h"
#include "tensorflow_lite/ops/reduce/rows.h"

namespace tailor::ops {

Status LowerLocalResponseNormalization(Lowering& op) {
  using Options = LocalResponseNormalizationOptions;
  TAILOR_TRY(ExpectRows(op));
  const int64_t radius = op.option(Options::radius);
  const float bias = op.option(Options::bias), alpha = op.option(Options::alpha), beta = op.option(Options::beta);
  TAILOR_REQUIRE(radius >= 0, "the radius must not be negative");
  EmitRows<float, float>(op, "local response", DataType::kFloat32, 5,
                         [=](const float* in, int64_t length, float* __restrict out) {
                           // Summed afresh for each element: a running sum would keep the rounding error of a large one
                           // that has left it.
                           for (int64_t i = 0; i < length; ++i) out[i] = 0;
                           for (int64_t offset = -Least(radius, length); offset <= Least(radius, length); ++offset) {
                             for (int64_t i = Most(0, -offset); i < Least(length, length - offset); ++i)
                               out[i] += in[i + offset] * in[i + offset];
                           }
                           for (int64_t i = 0; i < length; ++i) out[i] = bias + alpha * out[i];
                           if (beta == 0.5f) {
                             for (int64_t i = 0; i < length; ++i) out[i] = in[i] / std::sqrt(out[i]);
                           } else if (beta == 0.75f) {
                             for (int64_t i = 0; i < length; ++i)
                               out[i] = in[i] / std::sqrt(out[i] * std::sqrt(out[i]));
                           } else {
                             for (int64_t i = 0; i < length; ++i) out[i] = in[i] * std::pow(out[i], -beta);
                           }
                         });
  return {};
}

}  // namespace tailor::ops
