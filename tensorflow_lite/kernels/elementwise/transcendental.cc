#include "tensorflow_lite/kernels/elementwise/transcendental.h"

#include "tensorflow_lite/kernels/elementwise/sweep.h"
#include "tensorflow_lite/kernels/vector_math.h"

namespace tailor::kernels::TAILOR_ISA {
namespace {

template <Floats (*function)(Floats)>
TAILOR_MAP_KERNEL(Unary) {
  Sweep(count, out, [&](size_t i) TAILOR_LAMBDA { return function(LoadAt<float>(a, i)); });
}

HWY_INLINE Floats Swish(Floats x) { return hn::Mul(x, Logistic(x)); }
HWY_INLINE Floats Elu(Floats x) { return hn::IfThenElse(hn::Lt(x, Splat(0)), Expm1OfNegative(x), x); }

// The normal distribution's tail is formula 26.2.17 of Abramowitz and Stegun, good to 7.5e-8.
HWY_INLINE Floats Gelu(Floats x) {
  const Floats t = hn::Div(Splat(1), hn::MulAdd(hn::Abs(x), Splat(0.2316419f), Splat(1)));
  const Floats density = ExpOfNegative(hn::MulSub(hn::Mul(x, x), Splat(-0.5f), Splat(0.918938533f)));
  const Floats series = Polynomial(t, 0.319381530f, -0.356563782f, 1.781477937f, -1.821255978f, 1.330274429f);
  const Floats tail = hn::Mul(hn::Mul(density, t), series);
  return hn::Mul(x, hn::IfThenElse(hn::Lt(x, Splat(0)), tail, hn::Sub(Splat(1), tail)));
}

// (1 + tanh(u)) / 2 is logistic(2u).
HWY_INLINE Floats GeluByTanh(Floats x) {
  constexpr float kScale = 2 * 0.797884561f;
  return hn::Mul(x, Logistic(hn::Mul(x, Polynomial(hn::Mul(x, x), kScale, kScale * 0.044715f))));
}

// Angles up to this size lose nothing when the multiple of pi is taken off in four parts.
constexpr float kLargestQuickAngle = 12000;

HWY_NOINLINE Floats MendLargeAngles(Floats angles, Floats results, bool cosine) {
  float angle[kLanes], result[kLanes];
  hn::StoreU(angles, kFloat, angle);
  hn::StoreU(results, kFloat, result);
  TAILOR_NO_UNROLL
  for (size_t i = 0; i < kLanes; ++i) {
    if (__builtin_fabsf(angle[i]) <= kLargestQuickAngle) continue;
    result[i] = cosine ? __builtin_cosf(angle[i]) : __builtin_sinf(angle[i]);
  }
  return hn::LoadU(kFloat, result);
}

// With r = x - n pi/2 in [-pi/4, pi/4], the quadrant picks the sine or the cosine of r, and a sign. So the peaks are
// exactly 1.
template <bool kCosine>
HWY_INLINE Floats Sine(Floats x) {
  const Ints n = RoundToInt(hn::Mul(x, Splat(0.636619772f)));
  const Floats turns = hn::Mul(hn::ConvertTo(kFloat, n), Splat(0.5f));
  Floats r = hn::NegMulAdd(turns, Splat(3.140625f), x);
  r = hn::NegMulAdd(turns, Splat(9.675025939941406e-4f), r);
  r = hn::NegMulAdd(turns, Splat(1.509906724095345e-7f), r);
  r = hn::NegMulAdd(turns, Splat(5.126688303189038e-12f), r);
  const Floats square = hn::Mul(r, r);
  const Floats series = Polynomial(square, -1.0f / 6, 1.0f / 120, -1.0f / 5040, 1.0f / 362880);
  const Floats sine = hn::MulAdd(hn::Mul(r, square), series, r);
  const Floats cosine = Polynomial(square, 1.0f, -1.0f / 2, 1.0f / 24, -1.0f / 720, 1.0f / 40320);
  const Ints quadrant = hn::Add(n, hn::Set(kInt, kCosine));
  const Floats magnitude = hn::IfNegativeThenElse(hn::BitCast(kFloat, hn::ShiftLeft<31>(quadrant)), cosine, sine);
  const Floats result = hn::Xor(magnitude, hn::BitCast(kFloat, hn::ShiftLeft<31>(hn::ShiftRight<1>(quadrant))));
  if (HWY_LIKELY(hn::AllFalse(kFloat, hn::Gt(hn::Abs(x), Splat(kLargestQuickAngle))))) return result;
  return MendLargeAngles(x, result, kCosine);
}

}  // namespace

TAILOR_DEFINE_KERNELS(TranscendentalKernels) = {
    .exp = Unary<Exp>,
    .log = Unary<Log>,
    .logistic = Unary<Logistic>,
    .swish = Unary<Swish>,
    .tanh = Unary<Tanh>,
    .elu = Unary<Elu>,
    .gelu = Unary<Gelu>,
    .gelu_by_tanh = Unary<GeluByTanh>,
    .sin = Unary<Sine<false>>,
    .cos = Unary<Sine<true>>,
};

}  // namespace tailor::kernels::TAILOR_ISA
