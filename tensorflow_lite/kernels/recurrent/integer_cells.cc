#include "tensorflow_lite/kernels/recurrent/integer_cells.h"

#include "tensorflow_lite/kernels/lanes.h"
#include "tensorflow_lite/kernels/recurrent/fractions.h"
#include "tensorflow_lite/kernels/recurrent/remember.h"

namespace tailor::kernels::TAILOR_ISA {
namespace {

constexpr size_t kShortLanes = 2 * kLanes;

HWY_INLINE Ints Int(int32_t value) { return hn::Set(kInt, value); }
HWY_INLINE Ints Load(const int32_t* source) { return hn::LoadU(kInt, source); }
HWY_INLINE Ints Load(const int16_t* source) { return LoadWidened<int32_t>(source); }
HWY_INLINE Ints ClampToInt16(Ints value) { return hn::Clamp(value, Int(INT16_MIN), Int(INT16_MAX)); }
HWY_INLINE void Store(Ints value, int16_t* target) { StoreBefore(value, target, target + kLanes); }

// Halves round away from zero.
HWY_INLINE Ints RoundedShift(Ints value, int bits) {
  const auto mask = static_cast<int32_t>((1u << bits) - 1);
  const auto up = hn::Gt(hn::And(value, Int(mask)), hn::Sub(Int(mask >> 1), hn::BroadcastSignBit(value)));
  return hn::Sub(hn::ShiftRightSame(value, bits), hn::VecFromMask(kInt, up));
}

// FixedMultiplier on vectors. As in LiteRT, a left shift wraps.
HWY_INLINE Ints Times(Ints value, FixedMultiplier scale) {
  const auto wide = kTag<uint64_t>;
  if (HWY_UNLIKELY(scale.exponent > 0)) value = hn::ShiftLeftSame(value, scale.exponent);
  const auto half = hn::Set(wide, 1 << 30);
  const auto even = hn::Add(hn::BitCast(wide, hn::MulEven(value, Int(scale.mantissa))), half);
  const auto odd = hn::Add(hn::BitCast(wide, hn::MulOdd(value, Int(scale.mantissa))), half);
  const Ints high = hn::OddEven(hn::BitCast(kInt, hn::Add(odd, odd)), hn::BitCast(kInt, hn::ShiftRight<31>(even)));
  return scale.exponent < 0 ? RoundedShift(high, -scale.exponent) : high;
}

HWY_NOINLINE void Logistic(const int16_t* values, size_t count, int16_t* result) {
  TAILOR_NO_UNROLL for (size_t i = 0; i < count; i += kShortLanes) {
    hn::StoreU(FixedLogistic(hn::LoadU(kShort, values + i)), kShort, result + i);
  }
}

HWY_NOINLINE void Tanh(const int16_t* values, size_t count, int integer_bits, int16_t* result) {
  TAILOR_NO_UNROLL for (size_t i = 0; i < count; i += kShortLanes) {
    hn::StoreU(FixedTanh(hn::LoadU(kShort, values + i), integer_bits), kShort, result + i);
  }
}

// All that goes into one gate's activation.
HWY_NOINLINE void SumGate(const IntegerGate& shared, size_t count, const int32_t* from_input, const int32_t* from_state,
                          const int16_t* state, int16_t* result) {
  const IntegerGate gate = shared;
  TAILOR_NO_UNROLL for (size_t i = 0; i < count; i += kLanes) {
    Ints sum = ClampToInt16(Times(Load(from_input + i), gate.from_input));
    sum = hn::Add(sum, Times(Load(from_state + i), gate.from_state));
    if (gate.peephole) {
      sum = hn::Add(ClampToInt16(sum), Times(hn::Mul(Load(gate.peephole + i), Load(state + i)), gate.from_cell));
    }
    Store(sum, result + i);
  }
  if (gate.norm.weights) NormalizeGate(gate.norm, result, count);
}

void Lstm(const IntegerLstmCell& cell, const int32_t* from_input, const int32_t* from_state, int16_t* state,
          int8_t* hidden, int16_t* scratch) {
  enum { kForget, kCandidate, kOutput, kInput };
  const size_t count = cell.cells, stride = RoundUp(count, kShortLanes);
  int16_t *candidate = scratch, *output = candidate + stride, *forget = output + stride, *input = forget + stride;
  int16_t* memory = input + stride;
  const auto sum = [&](int gate, int16_t* result) {
    SumGate(cell.gates[gate], count, from_input + gate * count, from_state + gate * count, state, result);
  };

  // The output gate's peephole looks at the new state. Without one, all the logistic gates go together.
  const bool output_waits = cell.gates[kOutput].peephole != nullptr;
  sum(kCandidate, candidate);
  if (!output_waits) sum(kOutput, output);
  sum(kForget, forget);
  if (!cell.coupled) sum(kInput, input);
  Tanh(candidate, count, 3, candidate);
  int16_t* first = output_waits ? forget : output;
  Logistic(first, (cell.coupled ? input : memory) - first, first);

  const Ints high = Int(cell.clip ? cell.clip : INT16_MAX), low = Int(cell.clip ? -cell.clip : INT16_MIN);
  TAILOR_NO_UNROLL for (size_t i = 0; i < count; i += kLanes) {
    const Ints share = cell.coupled ? hn::Sub(Int(INT16_MAX), Load(forget + i)) : Load(input + i);
    const Ints kept = RoundedShift(hn::Mul(Load(forget + i), Load(state + i)), 15);
    const Ints added = RoundedShift(hn::Mul(share, Load(candidate + i)), 15 + cell.state_bits);
    const Ints updated = hn::Clamp(hn::Add(kept, added), low, high);
    Store(updated, memory + i);
    StoreBefore(updated, state + i, state + count);
  }
  if (output_waits) {
    sum(kOutput, output);
    Logistic(output, count, output);
  }
  Tanh(memory, count, cell.state_bits, memory);
  TAILOR_NO_UNROLL for (size_t i = 0; i < count; i += kLanes) {
    const Ints steps = Times(hn::Mul(Load(output + i), Load(memory + i)), cell.to_hidden);
    StoreBefore(hn::Add(steps, Int(cell.hidden_zero_point)), hidden + i, hidden + count);
  }
}

void BasicLstm(const int16_t* gates, size_t cells, const int16_t* state, int16_t* new_state, uint8_t* output) {
  const auto rounded_shift = [](Shorts value, int bits) {
    const Shorts half = hn::Add(Short(1 << (bits - 1)), hn::BroadcastSignBit(value));
    const Shorts carry = hn::ShiftRightSame(hn::Add(hn::And(value, Short((1 << bits) - 1)), half), bits);
    return hn::Add(hn::ShiftRightSame(value, bits), carry);
  };
  TAILOR_NO_UNROLL for (size_t i = 0; i < cells; i += kShortLanes) {
    int16_t active[4][kShortLanes];
    for (int gate : {0, 2, 3}) Logistic(gates + gate * cells + i, 1, active[gate]);
    Tanh(gates + cells + i, 1, 3, active[1]);
    const auto times = [](const int16_t* a, const int16_t* b) {
      return hn::MulFixedPoint15(hn::LoadU(kShort, a), hn::LoadU(kShort, b));
    };
    const Shorts memory = hn::SaturatedAdd(rounded_shift(times(active[0], active[1]), 4), times(active[2], state + i));
    StoreBefore(memory, new_state + i, new_state + cells);
    hn::StoreU(Twice(memory), kShort, active[0]);
    Tanh(active[0], 1, 3, active[0]);
    StoreBefore(hn::Add(rounded_shift(times(active[0], active[3]), 8), Short(128)), output + i, output + cells);
  }
}

void ToInt16(const int32_t* sums, size_t count, FixedMultiplier scale, int16_t* result) {
  TAILOR_NO_UNROLL for (size_t i = 0; i < count; i += kLanes) {
    StoreBefore(Times(Load(sums + i), scale), result + i, result + count);
  }
}

void ToInt8(const int32_t* sums, const int32_t* bias, size_t count, FixedMultiplier scale, int32_t zero_point,
            int32_t clip, int8_t* result) {
  TAILOR_NO_UNROLL for (size_t i = 0; i < count; i += kLanes) {
    const Ints steps = Times(bias ? hn::Add(Load(sums + i), Load(bias + i)) : Load(sums + i), scale);
    StoreBefore(hn::Clamp(hn::Add(steps, Int(zero_point)), Int(-clip), Int(clip)), result + i, result + count);
  }
}

// The rows are short, so the vectors run across them: neighbours are added up for as long as the length is even.
void RowDots(const int16_t* a, const int16_t* b, size_t rows, size_t length, int32_t* result) {
  size_t count = rows * length;
  if (length % 2) {
    TAILOR_NO_UNROLL for (size_t i = 0; i < count; i += kLanes)
        hn::StoreU(hn::Mul(Load(a + i), Load(b + i)), kInt, result + i);
  } else {
    length /= 2, count /= 2;
    TAILOR_NO_UNROLL for (size_t i = 0; i < count; i += kLanes) {
      hn::StoreU(hn::WidenMulPairwiseAdd(kInt, hn::LoadU(kShort, a + 2 * i), hn::LoadU(kShort, b + 2 * i)), kInt,
                 result + i);
    }
  }
  while (length % 2 == 0) {
    length /= 2, count /= 2;
    TAILOR_NO_UNROLL for (size_t i = 0; i < count; i += kLanes) {
      const Ints low = Load(result + 2 * i), high = Load(result + 2 * i + kLanes);
      hn::StoreU(hn::Add(hn::ConcatEven(kInt, high, low), hn::ConcatOdd(kInt, high, low)), kInt, result + i);
    }
  }
  TAILOR_NO_UNROLL for (size_t row = 0; length > 1 && row < rows; ++row) {
    uint32_t sum = 0;
    TAILOR_NO_UNROLL for (size_t i = 0; i < length; ++i) sum += result[row * length + i];
    result[row] = static_cast<int32_t>(sum);
  }
}

}  // namespace

TAILOR_DEFINE_KERNELS(IntegerLstmKernels) = {.lstm = Lstm};
TAILOR_DEFINE_KERNELS(BasicLstmKernels) = {.lstm = BasicLstm};
TAILOR_DEFINE_KERNELS(IntegerRowKernels) = {
    .to_int16 = ToInt16, .to_int8 = ToInt8, .remember = Remember<int16_t>, .row_dots = RowDots};

}  // namespace tailor::kernels::TAILOR_ISA
