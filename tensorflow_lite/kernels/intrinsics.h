// What Highway lacks: integer dot products, and a few exact-width operations. The only file with intrinsics.
#pragma once

#include <cstring>

#include "tensorflow_lite/kernels/simd.h"

namespace tailor::kernels::TAILOR_ISA {

using Bytes = Vec<uint8_t>;
inline constexpr hn::ScalableTag<uint8_t> kByte;
inline constexpr size_t kVectorBytes = 4 * kLanes;

#if defined(__AVX512F__) || defined(__aarch64__)
inline constexpr bool kHas32Registers = true;
#else
inline constexpr bool kHas32Registers = false;
#endif

// Each 32-bit lane of a dot product's operands holds kGroup activations or weights.
struct WordDot {
  static constexpr int kGroup = 2;
  static constexpr int kActivationOffset = 0;

  static HWY_INLINE Ints LoadWeights(const std::byte* packed) {
    const hn::Rebind<int8_t, hn::ScalableTag<int16_t>> narrow;
    return hn::BitCast(kInt, hn::PromoteTo(kTag<int16_t>, hn::LoadU(narrow, reinterpret_cast<const int8_t*>(packed))));
  }

  static HWY_INLINE Ints Accumulate(Ints sum, Ints activations, Ints weights) {
#if defined(__AVX512VNNI__)
    return {_mm512_dpwssd_epi32(sum.raw, activations.raw, weights.raw)};
#elif defined(__AVXVNNI__)
    return {_mm256_dpwssd_avx_epi32(sum.raw, activations.raw, weights.raw)};
#else
    return hn::Add(sum, hn::WidenMulPairwiseAdd(kInt, hn::BitCast(kTag<int16_t>, activations),
                                                hn::BitCast(kTag<int16_t>, weights)));
#endif
  }
};

#if defined(__AVX512VNNI__) || defined(__AVXVNNI__) || defined(__ARM_FEATURE_DOTPROD)
struct ByteDot {
  static constexpr int kGroup = 4;
  // Activations are taken as 0 to 255, less this.
  static constexpr int kActivationOffset = HWY_ARCH_ARM ? 128 : 0;

  static HWY_INLINE Ints LoadWeights(const std::byte* packed) {
    return hn::Load(kInt, reinterpret_cast<const int32_t*>(packed));
  }

  static HWY_INLINE Ints Accumulate(Ints sum, Ints activations, Ints weights) {
#if defined(__AVX512VNNI__)
    return {_mm512_dpbusd_epi32(sum.raw, activations.raw, weights.raw)};
#elif defined(__AVXVNNI__)
    return {_mm256_dpbusd_avx_epi32(sum.raw, activations.raw, weights.raw)};
#else
    return Ints(vdotq_s32(sum.raw, vreinterpretq_s8_s32(weights.raw), vreinterpretq_s8_s32(activations.raw)));
#endif
  }
};
#else
using ByteDot = WordDot;  // bytes are widened first
#endif

// Four signed bytes by four weights of 0 to 15 in each lane. Up to kMostSteps go between Open and Close.
struct NibbleDot {
  static constexpr bool kNative = ByteDot::kGroup == 4;
  static constexpr size_t kMostSteps = kNative ? SIZE_MAX : 8;  // what 16-bit partial sums can hold

  static HWY_INLINE Ints Open(Ints sum) { return kNative ? sum : hn::Zero(kInt); }
  static HWY_INLINE Ints Accumulate(Ints partial, Ints activations, Ints weights) {
    if constexpr (kNative) return ByteDot::Accumulate(partial, weights, activations);
    const auto products =
        hn::SatWidenMulPairwiseAdd(kTag<int16_t>, hn::BitCast(kByte, weights), hn::BitCast(kTag<int8_t>, activations));
    return hn::BitCast(kInt, hn::Add(hn::BitCast(kTag<int16_t>, partial), products));
  }
  static HWY_INLINE Ints Close(Ints sum, Ints partial) {
    return kNative ? partial : hn::Add(sum, hn::SumsOf2(hn::BitCast(kTag<int16_t>, partial)));
  }
};

// RoundToInt in one instruction where there is one, for any value that fits 32 bits. One far outside 16 bits may come
// out as another that is.
static HWY_INLINE Ints RoundWide(Floats value) {
#if defined(__AVX512F__)
  return {_mm512_cvtps_epi32(value.raw)};
#elif defined(__AVX2__)
  return {_mm256_cvtps_epi32(value.raw)};
#elif defined(__SSE2__)
  return {_mm_cvtps_epi32(value.raw)};
#elif defined(__aarch64__)
  return hn::NearestInt(value);
#else
  return RoundToInt(hn::Min(hn::Max(value, hn::Set(kFloat, -65536.0f)), hn::Set(kFloat, 65536.0f)));
#endif
}

// Packs and unpacks work within 128-bit blocks. This order of 32-bit lanes undoes that after two rounds of packing...
static HWY_INLINE Ints GatherBlocks(Ints lanes) {
  if constexpr (kLanes == 4) return lanes;
  const Ints lane = hn::Iota(kInt, 0);
  const Ints block = hn::And(lane, hn::Set(kInt, kLanes / 4 - 1));
  const Ints source = hn::Add(hn::ShiftLeft<2>(block), hn::ShiftRight<kLanes == 16 ? 2 : 1>(lane));
  return hn::TableLookupLanes(lanes, hn::IndicesFromVec(kInt, source));
}

// ...and this one prepares for two rounds of unpacking.
static HWY_INLINE Ints ScatterBlocks(Ints lanes) {
  if constexpr (kLanes == 4) return lanes;
  const Ints lane = hn::Iota(kInt, 0);
  const Ints source =
      hn::Add(hn::ShiftLeft<kLanes == 16 ? 2 : 1>(hn::And(lane, hn::Set(kInt, 3))), hn::ShiftRight<2>(lane));
  return hn::TableLookupLanes(lanes, hn::IndicesFromVec(kInt, source));
}

// Stores bytes [first, first + count) of a vector.
#if defined(__AVX512BW__)
static HWY_INLINE void StoreSome(Bytes bytes, size_t first, size_t count, std::byte* target) {
  const auto start = reinterpret_cast<uintptr_t>(target) - first;
  _mm512_mask_storeu_epi8(reinterpret_cast<void*>(start), _bzhi_u64(~0ull, count) << first, bytes.raw);
}
#else
[[maybe_unused]] static HWY_NOINLINE void StoreSome(Bytes bytes, size_t first, size_t count, std::byte* target) {
  HWY_ALIGN uint8_t lanes[kVectorBytes];
  hn::Store(bytes, kByte, lanes);
  std::memcpy(target, lanes + first, count);
}
#endif

// Stores the first `count` lanes, or all.
template <class V>
static HWY_INLINE void StoreUpTo(V lanes, size_t count, std::byte* target) {
  if (count >= kLanes) {
    hn::StoreU(hn::BitCast(kByte, lanes), kByte, reinterpret_cast<uint8_t*>(target));
  } else {
    StoreSome(hn::BitCast(kByte, lanes), 0, 4 * count, target);
  }
}

}  // namespace tailor::kernels::TAILOR_ISA
