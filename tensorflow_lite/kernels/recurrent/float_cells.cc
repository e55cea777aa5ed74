#include "tensorflow_lite/kernels/recurrent/float_cells.h"

#include "tensorflow_lite/kernels/lanes.h"
#include "tensorflow_lite/kernels/recurrent/remember.h"
#include "tensorflow_lite/kernels/vector_math.h"

namespace tailor::kernels::TAILOR_ISA {
namespace {

HWY_INLINE Floats Load(const float* source) { return hn::LoadU(kFloat, source); }

// Zero from `count` on.
HWY_INLINE Floats Within(Floats value, size_t at, size_t count) {
  return hn::IfThenElseZero(hn::FirstN(kFloat, Least(count - at, kLanes)), value);
}

HWY_INLINE Floats Activation(CellActivation activation, Floats x) {
  if (HWY_LIKELY(activation == CellActivation::kTanh)) return Tanh(x);
  if (activation == CellActivation::kSignBit) {
    return hn::ConvertTo(kFloat, hn::Neg(hn::BroadcastSignBit(hn::BitCast(kInt, x))));
  }
  static constexpr float kInfinity = __builtin_inff();
  static constexpr float kBounds[][2] = {{-kInfinity, kInfinity}, {0, kInfinity}, {-1, 1}, {0, 6}};
  const float* bounds = kBounds[static_cast<int>(activation)];
  return AtMost(AtLeast(x, Splat(bounds[0])), Splat(bounds[1]));
}

void Activate(CellActivation activation, const float* a, const float* b, size_t count, float* result) {
  TAILOR_NO_UNROLL for (size_t i = 0; i < count; i += kLanes) {
    StoreBefore(Activation(activation, b ? hn::Add(Load(a + i), Load(b + i)) : Load(a + i)), result + i,
                result + count);
  }
}

// Leaves in `gates` all that goes into one gate's activation: both products, the peephole and the normalisation.
HWY_NOINLINE void CompleteGate(const FloatLstmCell& cell, size_t start, int peephole, const float* from_input,
                               float* gates, const float* state) {
  const size_t count = cell.cells;
  float* gate = gates + start;
  Floats sum = hn::Zero(kFloat), squares = sum;
  TAILOR_NO_UNROLL for (size_t i = 0; i < count; i += kLanes) {
    Floats value = hn::Add(Load(from_input + start + i), Load(gate + i));
    if (cell.peepholes && peephole >= 0)
      value = hn::MulAdd(Load(cell.peepholes + peephole * count + i), Load(state + i), value);
    StoreBefore(value, gate + i, gate + count);
    sum = hn::Add(sum, Within(value, i, count));
  }
  if (!cell.norms) return;
  const Floats mean = hn::Div(hn::SumOfLanes(kFloat, sum), Splat(count));
  TAILOR_NO_UNROLL for (size_t i = 0; i < count; i += kLanes) {
    const Floats deviation = Within(hn::Sub(Load(gate + i), mean), i, count);
    squares = hn::MulAdd(deviation, deviation, squares);
  }
  const Floats scale = Splat(1 / __builtin_sqrtf(hn::ReduceSum(kFloat, squares) / count + 1e-8f));
  TAILOR_NO_UNROLL for (size_t i = 0; i < count; i += kLanes) {
    const Floats normal = hn::Mul(hn::Sub(Load(gate + i), mean), scale);
    StoreBefore(hn::MulAdd(normal, Load(cell.norms + start + i), Load(cell.biases + start + i)), gate + i,
                gate + count);
  }
}

void Lstm(const FloatLstmCell& cell, const float* from_input, float* gates, float* state, float* hidden) {
  const size_t count = cell.cells;
  const bool plain = !cell.peepholes && !cell.norms;
  const auto gate = [&](size_t at) {
    return plain ? hn::Add(Load(from_input + at), Load(gates + at)) : Load(gates + at);
  };
  const auto emit = [&](size_t i, Floats memory) __attribute__((always_inline)) {
    StoreBefore(hn::Mul(Logistic(gate(cell.output + i)), Activation(cell.activation, memory)), hidden + i,
                hidden + count);
  };
  if (!plain) {
    CompleteGate(cell, cell.forget, 0, from_input, gates, state);
    CompleteGate(cell, cell.candidate, -1, from_input, gates, state);
    if (!cell.coupled) CompleteGate(cell, cell.input, 2, from_input, gates, state);
  }
  TAILOR_NO_UNROLL for (size_t i = 0; i < count; i += kLanes) {
    const Floats forget = Logistic(gate(cell.forget + i));
    const Floats input = cell.coupled ? hn::Sub(Splat(1), forget) : Logistic(gate(cell.input + i));
    const Floats candidate = Activation(cell.activation, gate(cell.candidate + i));
    const Floats unclipped = hn::MulAdd(input, candidate, hn::Mul(forget, Load(state + i)));
    const Floats memory = AtMost(AtLeast(unclipped, Splat(-cell.clip)), Splat(cell.clip));
    StoreBefore(memory, state + i, state + count);
    if (plain) emit(i, memory);
  }
  if (plain) return;
  CompleteGate(cell, cell.output, 1, from_input, gates, state);
  TAILOR_NO_UNROLL for (size_t i = 0; i < count; i += kLanes) emit(i, Load(state + i));
}

void RowDots(const float* a, const float* b, size_t rows, size_t length, float* result) {
  for (size_t row = 0; row < rows; ++row, a += length, b += length) {
    Floats sum = hn::Zero(kFloat);
    TAILOR_NO_UNROLL for (size_t i = 0; i < length; i += kLanes) {
      sum = hn::Add(sum, Within(hn::Mul(Load(a + i), Load(b + i)), i, length));
    }
    result[row] = hn::ReduceSum(kFloat, sum);
  }
}

RowQuantization QuantizeRow(const float* row, size_t count, bool asymmetric, int8_t* result) {
  Floats lows = hn::Zero(kFloat), highs = lows;
  TAILOR_NO_UNROLL for (size_t i = 0; i < count; i += kLanes) {
    const Floats value = Within(Load(row + i), i, count);
    lows = hn::Min(lows, value);
    highs = hn::Max(highs, value);
  }
  const float low = hn::ReduceMin(kFloat, lows), high = hn::ReduceMax(kFloat, highs);
  RowQuantization quantization = {0, 0};
  float inverse = 0;
  if (low < high && asymmetric) {
    const double scale = (double{high} - low) / 255, zero_point = -128 - low / scale;
    const double inside = zero_point > -128 && zero_point < 128 ? zero_point : -128;
    quantization = {static_cast<float>(scale), static_cast<int32_t>(inside + (inside < 0 ? -0.5 : 0.5))};
    inverse = 1 / quantization.scale;
  } else if (low < high) {
    const float reach = high > -low ? high : -low;
    quantization.scale = reach / 127;
    inverse = 127 / reach;
  }
  TAILOR_NO_UNROLL for (size_t i = 0; i < count; i += kLanes) {
    const Floats steps = hn::Add(hn::Mul(Load(row + i), Splat(inverse)), Splat(quantization.zero_point));
    const Ints rounded = hn::ConvertTo(kInt, hn::Add(steps, hn::CopySign(Splat(0.49999997f), steps)));
    StoreBefore(rounded, result + i, result + count);
  }
  return quantization;
}

void DequantizeRow(const int32_t* sums, size_t count, RowQuantization row, const int32_t* totals, const float* scales,
                   const float* bias, float* result) {
  TAILOR_NO_UNROLL for (size_t i = 0; i < count; i += kLanes) {
    const Ints sum =
        hn::NegMulAdd(hn::LoadU(kInt, totals + i), hn::Set(kInt, row.zero_point), hn::LoadU(kInt, sums + i));
    const Floats real = hn::Mul(hn::ConvertTo(kFloat, sum), hn::Mul(Load(scales + i), Splat(row.scale)));
    StoreBefore(bias ? hn::Add(real, Load(bias + i)) : real, result + i, result + count);
  }
}

}  // namespace

TAILOR_DEFINE_KERNELS(FloatCellKernels) = {
    .lstm = Lstm, .activate = Activate, .remember = Remember<float>, .row_dots = RowDots};
TAILOR_DEFINE_KERNELS(DynamicRowKernels) = {.quantize = QuantizeRow, .dequantize = DequantizeRow};

}  // namespace tailor::kernels::TAILOR_ISA
