#include "tensorflow_lite/kernels/product_tiles.h"

namespace tailor::kernels::TAILOR_ISA {
namespace {

struct FloatPolicy {
  using Sum = Floats;
  using Finish = FloatFinish;
  static constexpr size_t kGroupBytes = 4;

  template <size_t kRows, size_t kVectors>
  static HWY_INLINE void Start(const Finish& finish, size_t, size_t column, Sum (*sums)[kVectors]) {
    TAILOR_UNROLL for (size_t v = 0; v < kVectors; ++v) {
      const Floats bias = hn::LoadU(kFloat, finish.bias + column + v * kLanes);
      TAILOR_UNROLL for (size_t r = 0; r < kRows; ++r) sums[r][v] = bias;
    }
  }
  static HWY_INLINE Sum Broadcast(const std::byte* input) {
    return hn::Set(kFloat, *reinterpret_cast<const float*>(input));
  }
  static HWY_INLINE Sum LoadWeights(const std::byte* packed) {
    return hn::LoadU(kFloat, reinterpret_cast<const float*>(packed));
  }
  static HWY_INLINE Sum Accumulate(Sum sum, Sum activations, Sum weights) {
    return hn::MulAdd(activations, weights, sum);
  }

  template <size_t kRows, size_t kVectors>
  static HWY_INLINE void Store(const Finish& finish, const Sum (*sums)[kVectors], size_t, const Panel& panel,
                               std::byte* output, size_t stride) {
    const Floats low = hn::Set(kFloat, finish.clamp.min), high = hn::Set(kFloat, finish.clamp.max);
    // In this order of operands a NaN passes through.
    StoreWords<kRows>(sums, panel, output, stride, [&](Floats sum) { return hn::Min(high, hn::Max(low, sum)); });
  }
};

}  // namespace

TAILOR_DEFINE_KERNELS(FloatProduct) = {{kLanes, kMaxVectors, 1, 0}, StageUnchanged, Multiply<FloatPolicy>};

}  // namespace tailor::kernels::TAILOR_ISA
