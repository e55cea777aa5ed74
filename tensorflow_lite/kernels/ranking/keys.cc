#include "tensorflow_lite/kernels/ranking/keys.h"

#include "tensorflow_lite/kernels/simd.h"

namespace tailor::kernels::TAILOR_ISA {
namespace {

constexpr int64_t kStep = kLanes;

void FromFloats(const float* values, int count, int32_t* keys) {
  TAILOR_NO_UNROLL for (int64_t i = 0; i < count; i += kStep) {
    const Ints bits = hn::BitCast(kInt, hn::Add(hn::LoadU(kFloat, values + i), hn::Zero(kFloat)));
    hn::StoreU(hn::Xor(bits, hn::And(hn::BroadcastSignBit(bits), hn::Set(kInt, INT32_MAX))), kInt, keys + i);
  }
}

// Adds one to the lanes in which a is greater.
HWY_INLINE Ints Tally(Ints counts, Ints a, Ints b) {
  return hn::MaskedSubOr(counts, hn::Gt(a, b), counts, hn::Set(kInt, -1));
}

// A key that at least k keys reach, and few more: the k-th greatest of the maxima of 2k groups.
int32_t Threshold(const int32_t* keys, int64_t count, int k, int32_t* maxima) {
  const int64_t whole = count / kStep * kStep, groups = Least(RoundUp(int64_t{2} * k, 32), whole);
  if (groups < k) return INT32_MIN;
  Ints lowest = hn::Set(kInt, INT32_MAX), highest = hn::Set(kInt, INT32_MIN);
  TAILOR_NO_UNROLL for (int64_t group = 0; group < groups; group += kStep) {
    Ints best = hn::Set(kInt, INT32_MIN);
    TAILOR_NO_UNROLL for (int64_t i = group; i < whole; i += groups) best = hn::Max(best, hn::LoadU(kInt, keys + i));
    hn::StoreU(best, kInt, maxima + group);
    lowest = hn::Min(lowest, best);
    highest = hn::Max(highest, best);
  }
  int64_t low = hn::ReduceMin(kInt, lowest), high = hn::ReduceMax(kInt, highest);
  while (low < high) {
    const auto middle = static_cast<int32_t>((low + high) >> 1);
    int64_t above = 0;
    TAILOR_NO_UNROLL for (int64_t i = 0; i < groups; i += kStep) {
      above += hn::CountTrue(kInt, hn::Gt(hn::LoadU(kInt, maxima + i), hn::Set(kInt, middle)));
    }
    if (above >= k && above <= k + k / 16) return middle + 1;
    (above > k ? low : high) = int64_t{middle} + (above > k);
  }
  return static_cast<int32_t>(low);
}

int Shortlist(const int32_t* keys, int count, int k, int32_t* spare, int32_t* positions) {
  const int32_t threshold = Threshold(keys, count, k, spare);
  int found = 0, i = 0;
  // Without an instruction for it, compressing takes tables of kilobytes.
  if constexpr (HWY_ARCH_X86 && HWY_TARGET <= HWY_AVX3) {
    TAILOR_NO_UNROLL for (; i <= count - kStep; i += kStep) {
      const auto reach = hn::Ge(hn::LoadU(kInt, keys + i), hn::Set(kInt, threshold));
      hn::StoreU(hn::Compress(hn::Iota(kInt, i), reach), kInt, positions + found);
      found += hn::CountTrue(kInt, reach);
    }
  } else {
    TAILOR_NO_UNROLL for (; i <= count - 4 * kStep; i += 4 * kStep) {
      uint64_t reach = 0;
      TAILOR_UNROLL for (int64_t at = 0; at < 4 * kStep; at += kStep) {
        reach |= hn::BitsFromMask(kInt, hn::Ge(hn::LoadU(kInt, keys + i + at), hn::Set(kInt, threshold))) << at;
      }
      for (; reach; reach &= reach - 1) positions[found++] = i + hwy::Num0BitsBelowLS1Bit_Nonzero64(reach);
    }
  }
  TAILOR_NO_UNROLL for (; i < count; ++i) {
    positions[found] = i;
    found += keys[i] >= threshold;
  }
  return found;
}

void CountGreater(const int32_t* keys, int count, int32_t* greater) {
  TAILOR_NO_UNROLL for (int64_t i = 0; i < count; i += kStep) {
    const Ints own = hn::LoadU(kInt, keys + i);
    Ints even = hn::Zero(kInt), odd = count % 2 ? Tally(even, hn::Set(kInt, keys[count - 1]), own) : even;
    TAILOR_NO_UNROLL for (int other = 0; other + 1 < count; other += 2) {
      even = Tally(even, hn::Set(kInt, keys[other]), own);
      odd = Tally(odd, hn::Set(kInt, keys[other + 1]), own);
    }
    hn::StoreU(hn::Add(even, odd), kInt, greater + i);
  }
}

}  // namespace

TAILOR_DEFINE_KERNELS(KeyKernels) = {FromFloats, Shortlist, CountGreater};

}  // namespace tailor::kernels::TAILOR_ISA
