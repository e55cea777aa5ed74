// Elementary functions on float vectors, good to a few units in the last place. They use fused multiply-adds where the
// processor has them, so integer results must not depend on them: see portable_math.h.
#pragma once

#include "tensorflow_lite/kernels/simd.h"

namespace tailor::kernels::TAILOR_ISA {

static HWY_INLINE Floats Splat(float value) { return hn::Set(kFloat, value); }

// Max and Min that keep a NaN in `x` on every processor.
static HWY_INLINE Floats AtLeast(Floats x, Floats low) {
  return HWY_ARCH_X86 && HWY_TARGET <= HWY_SSE2 ? hn::Max(low, x) : hn::IfThenElse(hn::Lt(x, low), low, x);
}
static HWY_INLINE Floats AtMost(Floats x, Floats high) {
  return HWY_ARCH_X86 && HWY_TARGET <= HWY_SSE2 ? hn::Min(high, x) : hn::IfThenElse(hn::Gt(x, high), high, x);
}

// The coefficients start with the constant term.
template <class... Rest>
static HWY_INLINE Floats Polynomial(Floats x, float first, Rest... rest) {
  if constexpr (sizeof...(rest) == 0) {
    return Splat(first);
  } else {
    return hn::MulAdd(Polynomial(x, rest...), x, Splat(first));
  }
}

// Splits e^x into 2^n * (1 + fraction).
struct Exponential {
  HWY_INLINE explicit Exponential(Floats x) {
    const Floats magic = Splat(12582912.0f + 127);
    const Floats shifted = hn::MulAdd(x, Splat(1.44269504f), magic);
    const Floats n = hn::Sub(shifted, magic);
    const Floats r = hn::NegMulAdd(n, Splat(kLn2Low), hn::NegMulAdd(n, Splat(kLn2High), x));
    biased_n = hn::BitCast(kInt, shifted);
    fraction = hn::MulAdd(hn::Mul(r, r), Polynomial(r, 0.49999228f, 0.16667116f, 0.04189055f, 0.00831248f), r);
  }

  // 2^n, for n in [-126, 127].
  HWY_INLINE Floats power() const { return hn::BitCast(kFloat, hn::ShiftLeft<23>(biased_n)); }

  // The first part has few enough bits that its product with n is exact.
  static constexpr float kLn2High = 0.693359375f, kLn2Low = -2.12194440e-4f;

  Ints biased_n;  // the low bits hold n + 127
  Floats fraction;
};

// For x <= 0. Results too small to be normal are zero.
static HWY_INLINE Floats ExpOfNegative(Floats x) {
  const Exponential e(x);
  return hn::IfThenZeroElse(hn::Lt(x, Splat(-87.3f)), hn::MulAdd(e.power(), e.fraction, e.power()));
}

// e^x - 1, for x <= 0.
static HWY_INLINE Floats Expm1OfNegative(Floats x) {
  const Exponential e(AtLeast(x, Splat(-20)));
  return hn::MulAdd(e.power(), e.fraction, hn::Sub(e.power(), Splat(1)));
}

static HWY_INLINE Floats Exp(Floats x) {
  const Exponential e(AtMost(AtLeast(x, Splat(-104)), Splat(89)));
  // Two factors, since 2^n itself may overflow or be subnormal.
  const Ints sum = hn::Sub(e.biased_n, hn::BitCast(kInt, Splat(12582912.0f - 127)));
  const Ints half = hn::ShiftRight<1>(sum);
  const Floats first = hn::BitCast(kFloat, hn::ShiftLeft<23>(half));
  const Floats second = hn::BitCast(kFloat, hn::ShiftLeft<23>(hn::Sub(sum, half)));
  return hn::Mul(hn::MulAdd(first, e.fraction, first), second);
}

static HWY_INLINE Floats Logistic(Floats x) {
  const Floats e = ExpOfNegative(hn::Or(x, hn::SignBit(kFloat)));
  return hn::Div(hn::IfThenElse(hn::Gt(x, Splat(0)), Splat(1), e), hn::Add(e, Splat(1)));
}

static HWY_INLINE Floats Tanh(Floats x) {
  const Floats e = Expm1OfNegative(hn::Or(hn::Add(x, x), hn::SignBit(kFloat)));
  return hn::CopySign(hn::Div(e, hn::Add(e, Splat(2))), x);
}

static HWY_INLINE Floats Log(Floats x) {
  const auto subnormal = hn::Lt(x, Splat(0x1p-126f));
  const Ints bits = hn::BitCast(kInt, hn::IfThenElse(subnormal, hn::Mul(x, Splat(0x1p23f)), x));
  // x = 2^n * m with m in [sqrt(1/2), sqrt(2)), and log m = 2 atanh((m - 1) / (m + 1)).
  const Ints exponent = hn::ShiftRight<23>(hn::Sub(bits, hn::BitCast(kInt, Splat(0.70710678f))));
  const Floats m = hn::BitCast(kFloat, hn::Sub(bits, hn::ShiftLeft<23>(exponent)));
  const Floats n = hn::Sub(hn::ConvertTo(kFloat, exponent), hn::IfThenElseZero(subnormal, Splat(23)));
  const Floats s = hn::Div(hn::Sub(m, Splat(1)), hn::Add(m, Splat(1)));
  const Floats series = Polynomial(hn::Mul(s, s), 2.0f, 2.0f / 3, 2.0f / 5, 2.0f / 7, 2.0f / 9);
  const Floats low = hn::MulAdd(s, series, hn::Mul(n, Splat(Exponential::kLn2Low)));
  Floats result = hn::MulAdd(n, Splat(Exponential::kLn2High), low);
  result = hn::IfThenElse(hn::Lt(x, hn::Inf(kFloat)), result, x);
  result = hn::IfThenElse(hn::Lt(x, Splat(0)), hn::NaN(kFloat), result);
  return hn::IfThenElse(hn::Eq(x, Splat(0)), hn::Neg(hn::Inf(kFloat)), result);
}

}  // namespace tailor::kernels::TAILOR_ISA
