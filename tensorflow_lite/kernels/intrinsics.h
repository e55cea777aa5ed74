// What Highway lacks: integer dot products, and a few exact-width operations. The only file with intrinsics.
#pragma once

#include <cstring>

#include "tensorflow_lite/kernels/vector_math.h"

namespace tailor::kernels::TAILOR_ISA {

using Bytes = Vec<uint8_t>;
inline constexpr hn::ScalableTag<uint8_t> kByte;
inline constexpr size_t kVectorBytes = 4 * kLanes;

#if defined(__AVX512F__) || defined(__aarch64__)
inline constexpr bool kHas32Registers = true;
#else
inline constexpr bool kHas32Registers = false;
#endif

#if defined(__ARM_NEON)
inline constexpr bool kIsNeon = true;
#else
inline constexpr bool kIsNeon = false;
#endif

// Keeps the compiler from starting later work before this value is done, which would take more registers than there
// are.
template <class V>
static HWY_INLINE void FinishHere([[maybe_unused]] V& value) {
#if defined(__ARM_NEON)
  asm volatile("" : "+w"(value.raw) : : "memory");
#endif
}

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

#if defined(__aarch64__)
static HWY_INLINE Vec<int16_t> AddPairs(Vec<int16_t> a, Vec<int16_t> b) {
  return Vec<int16_t>(vpaddq_s16(a.raw, b.raw));
}
#elif defined(__ARM_NEON)
static HWY_INLINE Vec<int16_t> AddPairs(Vec<int16_t> a, Vec<int16_t> b) {
  return Vec<int16_t>(vcombine_s16(vpadd_s16(vget_low_s16(a.raw), vget_high_s16(a.raw)),
                                   vpadd_s16(vget_low_s16(b.raw), vget_high_s16(b.raw))));
}
#endif

// Four signed bytes by four weights of 0 to 15 in each lane. Up to kMostSteps go between Open and Close.
struct NibbleDot {
  static constexpr bool kNative = ByteDot::kGroup == 4 || kIsNeon;
  static constexpr size_t kMostSteps = kNative ? SIZE_MAX : 8;  // what 16-bit partial sums can hold

  static HWY_INLINE Ints Open(Ints sum) { return kNative ? sum : hn::Zero(kInt); }
  static HWY_INLINE Ints Accumulate(Ints partial, Ints activations, Ints weights) {
    if constexpr (ByteDot::kGroup == 4) return ByteDot::Accumulate(partial, weights, activations);
#if defined(__ARM_NEON)
    const int8x16_t a = vreinterpretq_s8_s32(activations.raw), w = vreinterpretq_s8_s32(weights.raw);
    const Vec<int16_t> low(vmull_s8(vget_low_s8(a), vget_low_s8(w))), high(vmull_s8(vget_high_s8(a), vget_high_s8(w)));
    return Ints(vpadalq_s16(partial.raw, AddPairs(low, high).raw));
#else
    const auto products =
        hn::SatWidenMulPairwiseAdd(kTag<int16_t>, hn::BitCast(kByte, weights), hn::BitCast(kTag<int8_t>, activations));
    return hn::BitCast(kInt, hn::Add(hn::BitCast(kTag<int16_t>, partial), products));
#endif
  }
  static HWY_INLINE Ints Close(Ints sum, Ints partial) {
    return kNative ? partial : hn::Add(sum, hn::SumsOf2(hn::BitCast(kTag<int16_t>, partial)));
  }
};

// NEON's arithmetic for the matrix product's tiles, where a row's activations meet every column; see tile_arithmetic.h.
#if defined(__ARM_NEON)
// Multiplies that widen, with the two weights of each column in separate registers.
struct NeonWordDot {
  static constexpr int kGroup = 2, kActivationOffset = 0;

  static HWY_INLINE int16x4x2_t LoadWeights(const std::byte* packed) {
    const int16x4_t pairs = vld1_s16(reinterpret_cast<const int16_t*>(packed));
    return {{vshr_n_s16(vshl_n_s16(pairs, 8), 8), vshr_n_s16(pairs, 8)}};
  }
  static HWY_INLINE Ints Accumulate(Ints sum, int16x4x2_t activations, int16x4x2_t weights) {
    return Ints(vmlal_s16(vmlal_s16(sum.raw, weights.val[0], activations.val[0]), weights.val[1], activations.val[1]));
  }
  static HWY_INLINE int16x4x2_t Broadcast(const std::byte* input) {
    return vld2_dup_s16(reinterpret_cast<const int16_t*>(input));
  }
  template <int kLane>
  static HWY_INLINE int16x4x2_t Lane(Bytes row) {
    const int16x8_t words = vreinterpretq_s16_u8(row.raw);
    const int16x4_t half = kLane < 2 ? vget_low_s16(words) : vget_high_s16(words);
    return {{vdup_lane_s16(half, kLane % 2 * 2), vdup_lane_s16(half, kLane % 2 * 2 + 1)}};
  }
};

// Sixteen byte products in three instructions. Two products share 16 bits, which their sum could overflow but their
// difference cannot. So the last two activations are complemented and subtracted: -(~a) w = a w + w.
struct NeonByteDot {
  static constexpr int kGroup = 4, kActivationOffset = 128;

#if defined(__aarch64__)
  // Two vectors of columns share a load and its registers.
  struct Weights {
    int16x8x2_t both;
    bool second;
  };
  static HWY_INLINE Weights LoadWeights(const std::byte* packed, size_t vector = 0) {
    return {vld2q_s16(reinterpret_cast<const int16_t*>(packed) + vector / 2 * 16), vector % 2 == 1};
  }
  static HWY_INLINE int16x8x2_t Broadcast(const std::byte* input) {
    const int16x8x2_t pairs = vld2q_dup_s16(reinterpret_cast<const int16_t*>(input));
    return {{pairs.val[0], vmvnq_s16(pairs.val[1])}};
  }
  static HWY_INLINE Ints Accumulate(Ints sum, int16x8x2_t activations, Weights weights) {
    const int8x16_t a = vreinterpretq_s8_s16(activations.val[0]), w = vreinterpretq_s8_s16(weights.both.val[0]);
    const int8x16_t b = vreinterpretq_s8_s16(activations.val[1]), x = vreinterpretq_s8_s16(weights.both.val[1]);
    return Ints(vpadalq_s16(
        sum.raw, weights.second ? vmlsl_high_s8(vmull_high_s8(a, w), b, x)
                                : vmlsl_s8(vmull_s8(vget_low_s8(a), vget_low_s8(w)), vget_low_s8(b), vget_low_s8(x))));
  }
#else
  static HWY_INLINE int16x4x2_t LoadWeights(const std::byte* packed) {
    return vld2_s16(reinterpret_cast<const int16_t*>(packed));
  }
  static HWY_INLINE int16x4x2_t Broadcast(const std::byte* input) {
    const int16x4x2_t pairs = vld2_dup_s16(reinterpret_cast<const int16_t*>(input));
    return {{pairs.val[0], vmvn_s16(pairs.val[1])}};
  }
  static HWY_INLINE Ints Accumulate(Ints sum, int16x4x2_t activations, int16x4x2_t weights) {
    const int16x8_t first = vmull_s8(vreinterpret_s8_s16(activations.val[0]), vreinterpret_s8_s16(weights.val[0]));
    return Ints(vpadalq_s16(
        sum.raw, vmlsl_s8(first, vreinterpret_s8_s16(activations.val[1]), vreinterpret_s8_s16(weights.val[1]))));
  }
#endif
};
#endif

#if defined(__ARM_NEON)
// Adds the products of eight 16-bit lanes to two vectors of sums.
static HWY_INLINE void AddWidened(Ints* sums, Vec<int16_t> a, Vec<int16_t> b) {
  sums[0] = Ints(vmlal_s16(sums[0].raw, vget_low_s16(a.raw), vget_low_s16(b.raw)));
  sums[1] = Ints(vmlal_s16(sums[1].raw, vget_high_s16(a.raw), vget_high_s16(b.raw)));
}
#endif

#if defined(__ARM_FEATURE_MATMUL_INT8)
// Two rows by two columns, eight deep, in one instruction.
struct MatrixDot {
  static constexpr int kGroup = 8, kActivationOffset = 128;

  static HWY_INLINE int8x16_t LoadRows(const std::byte* first, const std::byte* second) {
    return vcombine_s8(vld1_s8(reinterpret_cast<const int8_t*>(first)),
                       vld1_s8(reinterpret_cast<const int8_t*>(second)));
  }
  static HWY_INLINE int8x16x2_t LoadWeights(const std::byte* packed) {
    const auto* bytes = reinterpret_cast<const int8_t*>(packed);
    return {{vld1q_s8(bytes), vld1q_s8(bytes + 16)}};
  }
  // The sums of two rows by four columns, as two squares.
  static HWY_INLINE void AccumulateSquares(Ints& left, Ints& right, int8x16_t rows, int8x16x2_t weights) {
    left = Ints(vmmlaq_s32(left.raw, rows, weights.val[0]));
    right = Ints(vmmlaq_s32(right.raw, rows, weights.val[1]));
  }

  static HWY_INLINE int8x16_t Broadcast(const std::byte* input) { return LoadRows(input, input); }
  static HWY_INLINE Ints Accumulate(Ints sum, int8x16_t row, int8x16x2_t weights) {
    const int32x4_t zero = vdupq_n_s32(0);
    return Ints(
        vaddq_s32(sum.raw, vpaddq_s32(vdotq_s32(zero, row, weights.val[0]), vdotq_s32(zero, row, weights.val[1]))));
  }
};
#endif

// A fused activation, which lets a NaN through. Highway's Min and Max would drop it everywhere but on x86.
static HWY_INLINE Floats Bounded(Floats value, Floats low, Floats high) {
#if defined(__ARM_NEON)
  return Floats(vminq_f32(vmaxq_f32(value.raw, low.raw), high.raw));
#else
  return AtMost(AtLeast(value, low), high);
#endif
}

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
#elif defined(__ARM_NEON)
  const Floats magic = hn::Set(kFloat, 12582912.0f);  // as in RoundToInt
  return hn::SaturatedSub(hn::BitCast(kInt, hn::Add(value, magic)), hn::BitCast(kInt, magic));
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

// Those two rounds: four vectors whose lanes each hold one element of a, b, c and d.
static HWY_INLINE void InterleaveBytes(Bytes a, Bytes b, Bytes c, Bytes d, Ints* lanes) {
  const auto words = kTag<uint16_t>;
  const auto unpack = [&](Bytes ab, Bytes cd, Ints* two) __attribute__((always_inline)) {
    two[0] = hn::BitCast(kInt, hn::InterleaveLower(words, hn::BitCast(words, ab), hn::BitCast(words, cd)));
    two[1] = hn::BitCast(kInt, hn::InterleaveUpper(words, hn::BitCast(words, ab), hn::BitCast(words, cd)));
  };
  unpack(hn::InterleaveLower(kByte, a, b), hn::InterleaveLower(kByte, c, d), lanes);
  unpack(hn::InterleaveUpper(kByte, a, b), hn::InterleaveUpper(kByte, c, d), lanes + 2);
}

// Lane i of the result is the sum of the lanes of vector i. It uses up the vectors.
template <class V>
static HWY_INLINE V SumEach(V (&vectors)[kLanes]) {
  const hn::DFromV<V> tag;
  TAILOR_UNROLL for (size_t i = 0; i + 1 < kLanes; ++i) {
    // Each pair's sum takes the place of an earlier vector, round after round.
    const V first = vectors[2 * i % kLanes], second = vectors[(2 * i + 1) % kLanes];
    vectors[i] = hn::Add(hn::ConcatEven(tag, second, first), hn::ConcatOdd(tag, second, first));
  }
  return vectors[kLanes - 2];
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
#if defined(__AVX2__) && !defined(__AVX512F__)
    _mm256_maskstore_epi32(reinterpret_cast<int*>(target), hn::VecFromMask(kInt, hn::FirstN(kInt, count)).raw,
                           hn::BitCast(kInt, lanes).raw);
#else
    StoreSome(hn::BitCast(kByte, lanes), 0, 4 * count, target);
#endif
  }
}

}  // namespace tailor::kernels::TAILOR_ISA
