#include "tensorflow_lite/kernels/dynamic.h"

#include "tensorflow_lite/kernels/requantize.h"

namespace tailor::kernels::TAILOR_ISA {
namespace {

Range FindRange(const float* input, size_t count) {
  Floats lows[2] = {hn::Zero(kFloat), hn::Zero(kFloat)}, highs[2] = {lows[0], lows[0]};
  const auto include = [&](size_t chain, Floats a, Floats b) __attribute__((always_inline)) {
    lows[chain] = hn::Min(lows[chain], hn::Min(a, b));
    highs[chain] = hn::Max(highs[chain], hn::Max(a, b));
  };
  TAILOR_NO_UNROLL for (; count >= 4 * kLanes; count -= 4 * kLanes, input += 4 * kLanes) {
    include(0, hn::LoadU(kFloat, input), hn::LoadU(kFloat, input + kLanes));
    include(1, hn::LoadU(kFloat, input + 2 * kLanes), hn::LoadU(kFloat, input + 3 * kLanes));
  }
  TAILOR_NO_UNROLL for (size_t i = 0; i < count; i += kLanes) {
    const Floats values = hn::IfThenElseZero(hn::FirstN(kFloat, count - i), hn::LoadU(kFloat, input + i));
    include(0, values, values);
  }
  return {hn::ReduceMin(kFloat, hn::Min(lows[0], lows[1])), hn::ReduceMax(kFloat, hn::Max(highs[0], highs[1]))};
}

RowScale Quantize(const float* input, size_t count, Range range, bool is_unsigned, std::byte* output) {
  // The floor on the width keeps the factor finite. A range that is not finite gives results that are not either.
  const float width = range.max - range.min, factor = 255 / (width < 0x1p-100f ? 0x1p-100f : width);
  const float below_zero = -range.min * factor;
  const Ints steps_below = RoundToInt(hn::Set(kFloat, below_zero <= 256 ? below_zero : 0));
  const int32_t zero_point = hn::GetLane(steps_below) - 128;

  const Requantizer requantizer({zero_point, -128, 127, is_unsigned});
  const Floats factors = hn::Set(kFloat, factor), bound = hn::Set(kFloat, 256);
  // Vectors past `last` repeat it, so that nothing is read far past the end.
  const auto convert = [&](size_t last) __attribute__((always_inline)) {
    Ints steps[4];
    TAILOR_UNROLL for (size_t v = 0; v < 4; ++v) {
      steps[v] = RoundWide(hn::Min(hn::Mul(hn::LoadU(kFloat, input + HWY_MIN(v, last) * kLanes), factors), bound));
    }
    return requantizer.Narrow(steps[0], steps[1], steps[2], steps[3]);
  };
  TAILOR_NO_UNROLL for (; count >= kVectorBytes; count -= kVectorBytes, input += kVectorBytes, output += kVectorBytes) {
    hn::StoreU(convert(3), kByte, reinterpret_cast<uint8_t*>(output));
  }
  if (count) StoreSome(convert((count - 1) / kLanes), 0, count, output);
  return {1 / factor, zero_point + (is_unsigned ? 128 : 0)};
}

void QuantizeRows(const Quantizing& job, RowScale* scales) {
  for (size_t row = 0; row < job.rows; ++row) {
    const float* input = job.input + row * job.length;
    scales[row] =
        Quantize(input, job.length, FindRange(input, job.length), job.is_unsigned, job.output + row * job.length);
  }
}

}  // namespace

TAILOR_DEFINE_KERNELS(DynamicKernels) = {FindRange, Quantize, QuantizeRows};

}  // namespace tailor::kernels::TAILOR_ISA
