#include "tensorflow_lite/kernels/product_tiles.h"

namespace tailor::kernels::TAILOR_ISA {
namespace {

struct FloatPolicy : FloatTile {
  using Sum = Floats;
  using Finish = FloatFinish;

  template <size_t kRows, size_t kVectors>
  static HWY_INLINE void Start(const Finish& finish, size_t, size_t column, Sum (*sums)[kVectors]) {
    TAILOR_UNROLL for (size_t v = 0; v < kVectors; ++v) {
      const Floats bias = hn::LoadU(kFloat, finish.bias + column + v * kLanes);
      TAILOR_UNROLL for (size_t r = 0; r < kRows; ++r) sums[r][v] = bias;
    }
  }

  template <size_t kRows, size_t kVectors>
  static HWY_INLINE void Store(const Finish& finish, const Sum (*sums)[kVectors], size_t, const Panel& panel,
                               std::byte* output, size_t stride) {
    const Floats low = hn::Set(kFloat, finish.clamp.min), high = hn::Set(kFloat, finish.clamp.max);
    StoreWords<kRows>(sums, panel, output, stride, [&](Floats sum) { return Bounded(sum, low, high); });
  }
};

}  // namespace

TAILOR_DEFINE_KERNELS(FloatProduct) = {
    {kLanes, FloatTile::kShape.max_vectors, 1, 0}, StageUnchanged, Multiply<FloatPolicy>};

}  // namespace tailor::kernels::TAILOR_ISA
