// The logistic function and tanh in 16-bit fixed point. LiteRT's integer LSTMs take them from gemmlowp, and carry every
// rounding into their state, so these round at the same places. A result has 15 fractional bits.
#pragma once

#include "tensorflow_lite/kernels/simd.h"

namespace tailor::kernels::TAILOR_ISA {

using Shorts = Vec<int16_t>;
inline constexpr hn::ScalableTag<int16_t> kShort;

static HWY_INLINE Shorts Short(int value) { return hn::Set(kShort, static_cast<int16_t>(value)); }
static HWY_INLINE Shorts Twice(Shorts x) { return hn::SaturatedAdd(x, x); }

// e^-|x|, for an x with 1 to 7 integer bits: a series within the last quarter, times one factor for each higher bit.
static HWY_INLINE Shorts Decay(Shorts x, int integer_bits) {
  using hn::Add, hn::MulFixedPoint15;
  const int quarter = 1 << (13 - integer_bits);
  const Shorts negative = hn::Neg(hn::Abs(x));
  const Shorts rest = hn::Sub(hn::And(negative, Short(quarter - 1)), Short(quarter));
  const Shorts quarters = hn::Sub(rest, negative);

  const Shorts t = Add(hn::ShiftLeftSame(rest, integer_bits), Short(1 << 12));  // around -1/8
  const Shorts t2 = MulFixedPoint15(t, t), t3 = MulFixedPoint15(t2, t), t4 = MulFixedPoint15(t2, t2);
  const Shorts thirds = MulFixedPoint15(Add(hn::ShiftRight<2>(Add(t4, Short(2))), t3), Short(10923));
  const Shorts series = Add(t, hn::ShiftRight<1>(Add(Add(thirds, t2), Short(1))));
  const Shorts at_centre = Short(28918);
  Shorts result = hn::SaturatedAdd(at_centre, MulFixedPoint15(at_centre, series));

  static constexpr int16_t kFactors[] = {25520, 19875, 12055, 4435, 600, 11};  // e^-1/4, e^-1/2, ... e^-8
  TAILOR_UNROLL for (int bit = 0; bit < 6; ++bit) {
    const auto set = hn::TestBit(hn::ShiftRightSame(quarters, 13 - integer_bits), Short(1 << bit));
    result = hn::IfThenElse(set, MulFixedPoint15(result, Short(kFactors[bit])), result);
  }
  return integer_bits > 4 ? hn::IfThenElseZero(hn::Lt(quarters, Short(quarter << 6)), result) : result;
}

// 2 / (1 + x) with 13 fractional bits, for x in [0, 1], by three Newton steps.
static HWY_INLINE Shorts TwoOverOnePlus(Shorts x) {
  const Shorts half = hn::Add(hn::ShiftRight<1>(x), Short(1 << 14));
  Shorts guess = hn::Add(Short(23130), hn::MulFixedPoint15(half, Short(-15420)));  // 48/17 - 32/17 * half
  TAILOR_UNROLL for (int step = 0; step < 3; ++step) {
    const Shorts error = hn::Sub(Short(1 << 13), hn::MulFixedPoint15(half, guess));
    guess = hn::Add(guess, hn::ShiftLeft<2>(hn::MulFixedPoint15(guess, error)));
  }
  return guess;
}

// For an x with 3 integer bits.
static HWY_INLINE Shorts FixedLogistic(Shorts x) {
  const Shorts upper = Twice(TwoOverOnePlus(Decay(x, 3)));
  const Shorts result = hn::IfNegativeThenElse(x, hn::Sub(Short(INT16_MAX), upper), upper);
  return hn::IfThenElse(hn::Eq(x, Short(0)), Short(1 << 14), result);
}

static HWY_INLINE Shorts FixedTanh(Shorts x, int integer_bits) {
  const Shorts magnitude = Twice(Twice(hn::Sub(TwoOverOnePlus(Decay(x, integer_bits + 1)), Short(1 << 13))));
  return hn::IfThenZeroElse(hn::Eq(x, Short(0)), hn::IfNegativeThenElse(x, hn::Neg(magnitude), magnitude));
}

}  // namespace tailor::kernels::TAILOR_ISA
