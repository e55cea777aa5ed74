#include "tensorflow_lite/kernels/peak.h"

#include "tensorflow_lite/kernels/intrinsics.h"

namespace tailor::kernels::TAILOR_ISA {
namespace {

struct FloatDot {
  static constexpr int kGroup = 1;
  static HWY_INLINE Ints Accumulate(Ints sum, Ints a, Ints b) {
    return hn::BitCast(kInt, hn::MulAdd(hn::BitCast(kFloat, a), hn::BitCast(kFloat, b), hn::BitCast(kFloat, sum)));
  }
};

// A tile of the matrix product, over zeros that the compiler cannot see.
template <class Dot>
int64_t Multiply(int rounds) {
  constexpr int kRows = 6, kVectors = kHas32Registers ? 4 : 2;
  volatile int32_t zero = 0;
  Ints sums[kRows * kVectors], columns[kVectors];
  TAILOR_UNROLL for (Ints& sum : sums) sum = hn::Set(kInt, int32_t{zero});
  TAILOR_UNROLL for (Ints& column : columns) column = hn::Set(kInt, int32_t{zero});
  TAILOR_NO_UNROLL for (int round = 0; round < rounds; ++round) {
    TAILOR_UNROLL for (int r = 0; r < kRows; ++r) {
      const Ints row = hn::Set(kInt, int32_t{zero});
      TAILOR_UNROLL for (int v = 0; v < kVectors; ++v) {
        sums[r * kVectors + v] = Dot::Accumulate(sums[r * kVectors + v], row, columns[v]);
      }
    }
  }
  TAILOR_UNROLL for (const Ints& sum : sums) zero = hn::GetLane(sum);
  return int64_t{rounds} * kRows * kVectors * kLanes * Dot::kGroup;
}

}  // namespace

TAILOR_DEFINE_KERNELS(PeakKernels) = {Multiply<FloatDot>, Multiply<WordDot>, Multiply<ByteDot>};

}  // namespace tailor::kernels::TAILOR_ISA
