// From int32 sums to 8-bit results: Quantizer's rule, for four vectors at a time.
#pragma once

#include "tensorflow_lite/kernels/intrinsics.h"
#include "tensorflow_lite/kernels/product.h"

namespace tailor::kernels::TAILOR_ISA {
namespace {

class Requantizer {
 public:
  HWY_INLINE explicit Requantizer(const Requantization& to)
      : high_(hn::Set(kFloat, static_cast<float>(to.max - to.zero_point))),
        // Results are formed as 0 to 255, for which every instruction set has a maximum.
        zero_(hn::Set(kTag<int16_t>, static_cast<int16_t>(to.zero_point + 128))),
        low_(hn::Set(kByte, static_cast<uint8_t>(to.min + 128))),
        flip_(hn::Set(kByte, to.is_unsigned ? 0 : 0x80)) {}

  HWY_INLINE Ints Scale(Ints sums, Floats scales) const {
    return RoundBelow(hn::Mul(hn::ConvertTo(kFloat, sums), scales), high_);
  }

  HWY_INLINE Bytes Narrow(Ints a, Ints b, Ints c, Ints d) const {
    const auto first = hn::SaturatedAdd(hn::ReorderDemote2To(kTag<int16_t>, a, b), zero_);
    const auto second = hn::SaturatedAdd(hn::ReorderDemote2To(kTag<int16_t>, c, d), zero_);
    const Bytes bytes = hn::Xor(hn::Max(hn::ReorderDemote2To(kByte, first, second), low_), flip_);
    return hn::BitCast(kByte, GatherBlocks(hn::BitCast(kInt, bytes)));
  }

 private:
  Floats high_;
  Vec<int16_t> zero_;
  Bytes low_, flip_;
};

}  // namespace
}  // namespace tailor::kernels::TAILOR_ISA
