#include "tensorflow_lite/kernels/reduce/softmax_passes.h"

namespace tailor::kernels::TAILOR_ISA {
namespace {

// 2^x for x <= 0, to three parts in a million, without the fused multiply-adds that some processors lack.
HWY_INLINE Floats PowerOfTwo(Floats x) {
  constexpr float kSeries[] = {1.33335581e-3f, 9.61812911e-3f, 5.55041087e-2f, 0.240226507f, 0.693147181f, 1};
  x = hn::Max(x, hn::Set(kFloat, -64));
  const Ints whole = RoundToInt(x);
  const Floats fraction = hn::Sub(x, hn::ConvertTo(kFloat, whole));
  Floats power = hn::Set(kFloat, kSeries[0]);
  TAILOR_UNROLL for (int k = 1; k < 6; ++k) power = hn::Add(hn::Mul(power, fraction), hn::Set(kFloat, kSeries[k]));
  return hn::BitCast(kFloat, hn::Add(hn::BitCast(kInt, power), hn::ShiftLeft<23>(whole)));
}

// Bytes are read as unsigned: flipping the sign bit keeps their differences, and flipping all bits negates those.
struct BytePolicy {
  using In = uint8_t;
  static constexpr size_t kSummedLanes = Softmax::kWidestVector;

  HWY_INLINE explicit BytePolicy(const SoftmaxParams& params)
      : flip(hn::Set(kInt, (params.is_signed ? 128 : 0) ^ (params.beta < 0 ? 255 : 0))),
        rate(hn::Set(kFloat, HWY_MAX(HWY_MIN(__builtin_fabsf(params.beta), 64.0f) * 1.44269504f, 0x1p-60f))),
        quantize(params.zero_point, static_cast<int>(params.range.min), static_cast<int>(params.range.max)),
        scale(params.output_scale),
        output_size(params.range.max > UINT8_MAX ? 2 : 1) {}

  HWY_INLINE Floats Load(const uint8_t* in) const {
    return hn::ConvertTo(kFloat,
                         hn::Xor(hn::PromoteTo(kInt, hn::LoadU(hn::Rebind<uint8_t, decltype(kInt)>(), in)), flip));
  }
  HWY_INLINE Floats Exponentiate(float* kept, Floats peak) const {
    const Floats power = PowerOfTwo(hn::Mul(hn::Sub(hn::Load(kFloat, kept), peak), rate));
    hn::Store(power, kFloat, kept);
    return power;
  }
  // Not Highway's division, which 32-bit Arm only approximates.
  HWY_INLINE Floats Correction(Floats sum) const {
    HWY_ALIGN float lanes[kLanes];
    hn::Store(sum, kFloat, lanes);
    for (float& lane : lanes) lane = 1 / (lane * scale);
    return hn::Load(kFloat, lanes);
  }
  HWY_INLINE void Write(const float* kept, size_t count, Floats correction, void* out) const {
    const auto write = [&](auto narrow) TAILOR_LAMBDA {
      Sweep(count, out, [&](size_t i) TAILOR_LAMBDA {
        const Ints steps = quantize(hn::Mul(LoadAt<float>(kept, i), correction));
        return hn::TruncateTo(narrow, hn::BitCast(kTag<uint32_t>, steps));
      });
    };
    output_size == 1 ? write(hn::Rebind<uint8_t, decltype(kInt)>()) : write(hn::Rebind<uint16_t, decltype(kInt)>());
  }

  Ints flip;
  Floats rate;
  Quantizer quantize;
  float scale;
  size_t output_size;
};

}  // namespace

TAILOR_DEFINE_KERNELS(ByteSoftmax) = {{SoftmaxOfRows<BytePolicy>, SoftmaxOfColumns<BytePolicy>}};

}  // namespace tailor::kernels::TAILOR_ISA
