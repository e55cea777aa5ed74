#include "tensorflow_lite/kernels/elementwise/arithmetic.h"

#include "tensorflow_lite/kernels/elementwise/sweep.h"
#include "tensorflow_lite/kernels/vector_math.h"

namespace tailor::kernels::TAILOR_ISA {
namespace {

constexpr hn::Rebind<uint8_t, decltype(kFloat)> kBool;
using Condition = hn::Mask<decltype(kFloat)>;

template <Floats (*function)(Floats), size_t kUnroll = 1>
TAILOR_MAP_KERNEL(Unary) {
  Sweep<kUnroll>(count, out, [&](size_t i) TAILOR_LAMBDA { return function(LoadAt<float>(a, i)); });
}

template <Floats (*function)(Floats, Floats)>
TAILOR_MAP_KERNEL(Binary) {
  Sweep<2>(count, out, [&](size_t i) TAILOR_LAMBDA { return function(LoadAt<float>(a, i), LoadAt<float>(b, i)); });
}

template <class Compute>
HWY_INLINE void SweepClamped(size_t count, void* out, const Clamp& clamp, Compute compute) {
  const Floats low = Splat(clamp.min), high = Splat(clamp.max);
  Sweep<2>(count, out, [&](size_t i) TAILOR_LAMBDA { return AtMost(AtLeast(compute(i), low), high); });
}

template <Floats (*function)(Floats, Floats)>
TAILOR_MAP_KERNEL(Clamped) {
  SweepClamped(count, out, params.clamp,
               [&](size_t i) TAILOR_LAMBDA { return function(LoadAt<float>(a, i), LoadAt<float>(b, i)); });
}

template <Condition (*function)(Floats, Floats)>
TAILOR_MAP_KERNEL(Compare) {
  Sweep(count, out, [&](size_t i) TAILOR_LAMBDA {
    const auto holds = hn::RebindMask(kInt, function(LoadAt<float>(a, i), LoadAt<float>(b, i)));
    return hn::DemoteTo(kBool, hn::IfThenElseZero(holds, hn::Set(kInt, 1)));
  });
}

HWY_INLINE Floats Add(Floats x, Floats y) { return hn::Add(x, y); }
HWY_INLINE Floats Subtract(Floats x, Floats y) { return hn::Sub(x, y); }
HWY_INLINE Floats Multiply(Floats x, Floats y) { return hn::Mul(x, y); }
HWY_INLINE Floats Divide(Floats x, Floats y) {
#if HWY_ARCH_ARM_V7 && defined(__ARM_NEON)
  // Highway only estimates it there. The compiler divides lane by lane.
  return Floats(x.raw / y.raw);
#else
  return hn::Div(x, y);
#endif
}
HWY_INLINE Floats SquaredDifference(Floats x, Floats y) { return hn::Mul(hn::Sub(x, y), hn::Sub(x, y)); }
HWY_INLINE Floats Prelu(Floats x, Floats slope) { return hn::IfThenElse(hn::Gt(x, Splat(0)), x, hn::Mul(x, slope)); }
HWY_INLINE Floats Abs(Floats x) { return hn::Abs(x); }
HWY_INLINE Floats Sqrt(Floats x) { return hn::Sqrt(x); }
HWY_INLINE Floats Rsqrt(Floats x) { return hn::Div(Splat(1), hn::Sqrt(x)); }
// Where Highway emulates these, it loses the sign of a zero.
HWY_INLINE Floats Floor(Floats x) { return hn::CopySign(hn::Floor(x), x); }
HWY_INLINE Floats Ceil(Floats x) { return hn::CopySign(hn::Ceil(x), x); }
HWY_INLINE Floats Round(Floats x) { return hn::CopySign(hn::Round(x), x); }
HWY_INLINE Condition Equal(Floats x, Floats y) { return hn::Eq(x, y); }
HWY_INLINE Condition NotEqual(Floats x, Floats y) { return hn::Not(hn::Eq(x, y)); }
HWY_INLINE Condition Less(Floats x, Floats y) { return hn::Lt(x, y); }
HWY_INLINE Condition LessEqual(Floats x, Floats y) { return hn::Le(x, y); }

HWY_INLINE Floats HardSwish(Floats x) {
  const Floats gate = hn::Add(hn::Mul(x, Splat(1.0f / 6)), Splat(0.5f));
  return hn::Mul(x, hn::Min(hn::Max(gate, Splat(0)), Splat(1)));
}

TAILOR_MAP_KERNEL(Affine) {
  const Floats scale = Splat(params.p), offset = Splat(params.q);
  SweepClamped(count, out, params.clamp,
               [&](size_t i) TAILOR_LAMBDA { return hn::Add(hn::Mul(LoadAt<float>(a, i), scale), offset); });
}

TAILOR_MAP_KERNEL(LeakyRelu) {
  const Floats slope = Splat(params.p);
  Sweep<2>(count, out, [&](size_t i) TAILOR_LAMBDA { return Prelu(LoadAt<float>(a, i), slope); });
}

TAILOR_MAP_KERNEL(Select) {
  Sweep(count, out, [&](size_t i) TAILOR_LAMBDA {
    const Ints condition = hn::PromoteTo(kInt, hn::LoadU(kBool, static_cast<const uint8_t*>(a) + i));
    return hn::IfThenElse(hn::Eq(condition, hn::Zero(kInt)), LoadAt<int32_t>(c, i), LoadAt<int32_t>(b, i));
  });
}

TAILOR_MAP_KERNEL(FromFloat16) {
  constexpr hn::Rebind<uint16_t, decltype(kFloat)> kHalf;
  Sweep(count, out, [&](size_t i) TAILOR_LAMBDA {
    const auto halves = hn::LoadU(kHalf, static_cast<const uint16_t*>(a) + i);
#if HWY_TARGET <= HWY_AVX2 || HWY_ARCH_ARM_A64
    return hn::PromoteTo(kFloat, hn::BitCast(hn::Rebind<hwy::float16_t, decltype(kFloat)>(), halves));
#else
    // Highway's emulation leaves infinities and NaNs undefined.
    const Ints bits = hn::PromoteTo(kInt, halves), magnitude = hn::And(bits, hn::Set(kInt, 0x7FFF));
    const Ints rebias = hn::IfThenElse(hn::Lt(magnitude, hn::Set(kInt, 0x7C00)), hn::Set(kInt, 112 << 23),
                                       hn::Set(kInt, 224 << 23));
    const Ints normal = hn::Add(hn::ShiftLeft<13>(magnitude), rebias);
    const Ints subnormal = hn::BitCast(kInt, hn::Mul(hn::ConvertTo(kFloat, magnitude), Splat(0x1p-24f)));
    const Ints result = hn::IfThenElse(hn::Lt(magnitude, hn::Set(kInt, 0x400)), subnormal, normal);
    return hn::Or(result, hn::ShiftLeft<16>(hn::Xor(bits, magnitude)));
#endif
  });
}

}  // namespace

TAILOR_DEFINE_KERNELS(ArithmeticKernels) = {
    .add = Clamped<Add>,
    .subtract = Clamped<Subtract>,
    .multiply = Clamped<Multiply>,
    .divide = Clamped<Divide>,
    .affine = Affine,
    .maximum = Binary<AtLeast>,
    .minimum = Binary<AtMost>,
    .squared_difference = Binary<SquaredDifference>,
    .prelu = Binary<Prelu>,
    .leaky_relu = LeakyRelu,
    .hard_swish = Unary<HardSwish, 2>,
    .abs = Unary<Abs>,
    .sqrt = Unary<Sqrt>,
    .rsqrt = Unary<Rsqrt>,
    .floor = Unary<Floor>,
    .ceil = Unary<Ceil>,
    .round = Unary<Round>,
    .equal = Compare<Equal>,
    .not_equal = Compare<NotEqual>,
    .less = Compare<Less>,
    .less_equal = Compare<LessEqual>,
    .select = Select,
    .from_float16 = FromFloat16,
};

}  // namespace tailor::kernels::TAILOR_ISA
