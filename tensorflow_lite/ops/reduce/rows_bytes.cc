// LOG_SOFTMAX and L2_NORMALIZATION on quantized bytes. Their sums are integers, so the order does not matter.
#include <algorithm>
#include <array>
#include <cmath>

#include "tensorflow_lite/kernels/portable_math.h"
#include "tensorflow_lite/ops/math/quantized.h"
#include "tensorflow_lite/ops/reduce/rows.h"

namespace tailor::ops {
namespace {

// Rows are read as unsigned bytes: flipping the sign bit keeps the order and the differences.
uint8_t SignBit(const Value& value) { return value.type == DataType::kInt8 ? 128 : 0; }

// Rounds as the vector kernels do.
class Rounder {
 public:
  explicit Rounder(const Value& output)
      : zero_(output.zero_point()),
        low_(RangeOf(output.type).min - static_cast<float>(zero_)),
        high_(RangeOf(output.type).max - static_cast<float>(zero_)) {}

  int32_t operator()(float steps) const {
    constexpr float kMagic = 12582912.0f;
    const float shifted = std::min(std::max(low_, steps), high_) + kMagic;
    return __builtin_bit_cast(int32_t, shifted) - __builtin_bit_cast(int32_t, kMagic) + zero_;
  }

 private:
  int32_t zero_;
  float low_, high_;
};

// The exponential of each element relative to the largest in its row.
class Exponentials {
 public:
  static constexpr float kOne = 0x1p30f;

  explicit Exponentials(const Value& input) : flip_(SignBit(input)) {
    const double ratio = portable::Exp(-double{input.scale()});
    double power = kOne;
    for (int32_t& entry : table_) {
      entry = static_cast<int32_t>(power + 0.5);
      power = power < 0.25 ? 0 : power * ratio;
    }
  }

  int Peak(const uint8_t* row, int64_t length) const {
    uint8_t peak = 0;
    for (int64_t i = 0; i < length; ++i) peak = std::max<uint8_t>(peak, row[i] ^ flip_);
    return peak;
  }
  int Distance(int peak, uint8_t element) const { return peak - (element ^ flip_); }
  int32_t operator()(int peak, uint8_t element) const { return table_[Distance(peak, element)]; }

  float Sum(int peak, const uint8_t* row, int64_t length) const {
    int64_t sum = 0;
    for (int64_t i = 0; i < length; ++i) sum += (*this)(peak, row[i]);
    return static_cast<float>(sum);
  }

 private:
  uint8_t flip_;
  std::array<int32_t, 256> table_;
};

}  // namespace

Status LowerByteLogSoftmax(Lowering& op) {
  Value output;
  TAILOR_TRY(ExpectRows(op));
  TAILOR_TRY(ExpectQuantizedOperands(op, 1, output));
  const Value& input = *op.input(0);
  const Exponentials exponentials(input);
  const float step = input.scale(), inverse_scale = 1 / output.scale();
  EmitRows<uint8_t, uint8_t>(
      op, "log softmax", input.type, 1,
      [=, round = Rounder(output)](const uint8_t* in, int64_t length, uint8_t* __restrict out) {
        const int peak = exponentials.Peak(in, length);
        const auto log_sum = static_cast<float>(portable::Log(exponentials.Sum(peak, in, length) / Exponentials::kOne));
        for (int64_t i = 0; i < length; ++i) {
          const float below_peak = static_cast<float>(exponentials.Distance(peak, in[i])) * step;
          out[i] = static_cast<uint8_t>(round(-(below_peak + log_sum) * inverse_scale));
        }
      });
  return {};
}

Status LowerByteL2Normalization(Lowering& op) {
  Value output;
  TAILOR_TRY(ExpectRows(op));
  TAILOR_TRY(ExpectQuantizedOperands(op, 1, output));
  const Value& input = *op.input(0);
  const int flip = SignBit(input), zero = input.zero_point() + flip;
  const float scale = output.scale();
  EmitRows<uint8_t, uint8_t>(op, "normalize", input.type, 1,
                             [=, round = Rounder(output)](const uint8_t* in, int64_t length, uint8_t* __restrict out) {
                               int64_t squares = 0;
                               for (int64_t i = 0; i < length; ++i)
                                 squares += ((in[i] ^ flip) - zero) * ((in[i] ^ flip) - zero);
                               const float factor = squares ? 1 / (std::sqrt(static_cast<float>(squares)) * scale) : 0;
                               for (int64_t i = 0; i < length; ++i)
                                 out[i] =
                                     static_cast<uint8_t>(round(static_cast<float>((in[i] ^ flip) - zero) * factor));
                             });
  return {};
}

}  // namespace tailor::ops
