// LiteRT's fixed-point softmax: tables give the exponential over [-10, 0] and the reciprocal over [1, 2].
#include <algorithm>
#include <bit>
#include <cmath>

#include "tensorflow_lite/kernels/fixed_point.h"
#include "tensorflow_lite/kernels/int16_functions.h"
#include "tensorflow_lite/kernels/portable_math.h"
#include "tensorflow_lite/ops/reduce/rows.h"

namespace tailor::ops {
namespace {

using kernels::Saturate;

struct Softmax {
  void operator()(const int16_t* in, int64_t length, int16_t* out) const {
    const int32_t peak = *std::max_element(in, in + length);
    int64_t sum = 0;
    for (int64_t i = 0; i < length; ++i) {
      sum += out[i] = exponential(Saturate<int16_t>(int64_t{to_argument(in[i] - peak)} + INT16_MAX));
    }
    // The sum's leading 17 bits, rounded, are in [1, 2].
    const int bits = static_cast<int>(std::bit_width(static_cast<uint64_t>(sum)));
    const int64_t leading = (((sum << 17) >> (bits - 1)) + 1) >> 1;
    const int64_t factor = reciprocal(Saturate<int16_t>(leading - 3 * 32768));
    for (int64_t i = 0; i < length; ++i)
      out[i] = Saturate<int16_t>((out[i] * factor + (int64_t{1} << (bits - 2))) >> (bits - 1));
  }

  kernels::FixedMultiplier to_argument;
  kernels::InterpolatedTable exponential{portable::Exp, 10.0f / 65535, INT16_MAX, 2.0f / 65535, 0};
  kernels::InterpolatedTable reciprocal{[](double x) { return 1 / (1 + x); }, 1.0f / 65535, INT16_MIN, 2.0f / 65535, 0};
};

}  // namespace

Status LowerInt16Softmax(Lowering& op) {
  TAILOR_TRY(ExpectRows(op));
  TAILOR_TRY(ExpectQuantized(*op.input(0), "the input"));
  const Value output(DataType::kInt16, {}, &op.declared_output(0).quantization);
  TAILOR_REQUIRE(output.zero_point() == 0 && std::fabs(output.scale() * 32768 - 1) < 1e-3f,
                 "the output must have the scale 1/32768 and the zero point 0");
  const double step = op.input(0)->scale() * op.option(SoftmaxOptions::beta);
  TAILOR_REQUIRE(step >= 0, "beta must not be negative");
  EmitRows<int16_t, int16_t>(op, "softmax", DataType::kInt16, 3,
                             Softmax{kernels::FixedMultiplier(step / (10.0 / 65535))});
  return {};
}

}  // namespace tailor::ops
