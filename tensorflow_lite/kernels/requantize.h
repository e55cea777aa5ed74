// From int32 sums to 8-bit results: Quantizer's rule, for four vectors at a time.
#pragma once

#include "tensorflow_lite/kernels/intrinsics.h"
#include "tensorflow_lite/kernels/product.h"

namespace tailor::kernels::TAILOR_ISA {
namespace {

class Requantizer {
 public:
  HWY_INLINE explicit Requantizer(const Requantization& to)
      : low_(static_cast<float>(to.min - to.zero_point)),
        high_(static_cast<float>(to.max - to.zero_point)),
        saturates_(to.saturates),
        // Results are formed as 0 to 255, so that one kind of pack serves both types.
        zero_(hn::Set(kTag<int16_t>, static_cast<int16_t>(to.zero_point + 128))),
        flip_(hn::Set(kByte, to.is_unsigned ? 0 : 0x80)),
        low_byte_(hn::Set(kByte, static_cast<uint8_t>(to.min + 128))),
        high_byte_(hn::Set(kByte, static_cast<uint8_t>(to.max + 128))) {}

  // Turns sum i into steps of the output by scales[i % kScales], ready to be packed.
  template <size_t kCount, size_t kScales>
  HWY_INLINE void Scale(Ints* sums, const Floats (&scales)[kScales]) const {
    Floats steps[kCount];
    TAILOR_UNROLL for (size_t i = 0; i < kCount; ++i) steps[i] =
        hn::Mul(hn::ConvertTo(kFloat, sums[i]), scales[i % kScales]);
    if (!kIsNeon && HWY_UNLIKELY(!saturates_)) {
      const Floats low = hn::Set(kFloat, low_), high = hn::Set(kFloat, high_);
      TAILOR_UNROLL for (size_t i = 0; i < kCount; ++i) steps[i] = hn::Min(hn::Max(steps[i], low), high);
    }
    TAILOR_UNROLL for (size_t i = 0; i < kCount; ++i) sums[i] = RoundWide(steps[i]);
  }

  // Within each 128-bit block, as unpacking works.
  HWY_INLINE Bytes Pack(Ints a, Ints b, Ints c, Ints d) const {
    const auto first = hn::SaturatedAdd(hn::ReorderDemote2To(kTag<int16_t>, a, b), zero_);
    const auto second = hn::SaturatedAdd(hn::ReorderDemote2To(kTag<int16_t>, c, d), zero_);
    const Bytes bytes = hn::ReorderDemote2To(kByte, first, second);
    // NEON's rounding saturates, so it can clamp here, where four vectors are one, and do without the branch.
    return hn::Xor(kIsNeon ? hn::Min(hn::Max(bytes, low_byte_), high_byte_) : bytes, flip_);
  }

  HWY_INLINE Bytes Narrow(Ints a, Ints b, Ints c, Ints d) const {
    return hn::BitCast(kByte, GatherBlocks(hn::BitCast(kInt, Pack(a, b, c, d))));
  }

 private:
  float low_, high_;
  bool saturates_;
  Vec<int16_t> zero_;
  Bytes flip_, low_byte_, high_byte_;
};

}  // namespace
}  // namespace tailor::kernels::TAILOR_ISA
