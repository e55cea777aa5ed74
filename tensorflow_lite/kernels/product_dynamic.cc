#include "tensorflow_lite/kernels/dynamic.h"
#include "tensorflow_lite/kernels/product_integer.h"

namespace tailor::kernels::TAILOR_ISA {
namespace {

struct DynamicPolicy : IntegerPolicy<ByteTile> {
  using Finish = DynamicFinish;

  template <size_t kRows, size_t kVectors>
  static HWY_INLINE void Start(const Finish& finish, size_t row, size_t column, Sum (*sums)[kVectors]) {
    TAILOR_UNROLL for (size_t r = 0; r < kRows; ++r) {
      const Ints zero_point = hn::Set(kInt, -finish.row_scales[row + r].zero_point);
      TAILOR_UNROLL for (size_t v = 0; v < kVectors; ++v) {
        sums[r][v] = hn::Mul(zero_point, hn::LoadU(kInt, finish.column_sums + column + v * kLanes));
        if constexpr (kHasExcess)
          sums[r][v] = hn::Sub(sums[r][v], hn::LoadU(kInt, finish.excess + column + v * kLanes));
      }
    }
  }

  template <size_t kRows, size_t kVectors>
  static HWY_INLINE void Store(const Finish& finish, const Sum (*sums)[kVectors], size_t row, const Panel& panel,
                               std::byte* output, size_t stride) {
    const Floats low = hn::Set(kFloat, finish.floats.clamp.min), high = hn::Set(kFloat, finish.floats.clamp.max);
    Floats results[kRows][kVectors];
    TAILOR_UNROLL for (size_t v = 0; v < kVectors; ++v) {
      const Floats scales = hn::LoadU(kFloat, finish.column_scales + panel.column + v * kLanes);
      const Floats bias = hn::LoadU(kFloat, finish.floats.bias + panel.column + v * kLanes);
      TAILOR_UNROLL for (size_t r = 0; r < kRows; ++r) {
        const Floats both = hn::Mul(scales, hn::Set(kFloat, finish.row_scales[row + r].scale));
        results[r][v] = hn::MulAdd(hn::ConvertTo(kFloat, sums[r][v]), both, bias);
      }
    }
    StoreWords<kRows>(results, panel, output, stride, [&](Floats real) { return Bounded(real, low, high); });
  }
};

}  // namespace

TAILOR_DEFINE_KERNELS(DynamicProduct) = {DynamicPolicy::kLayout, StageBytes, SumColumns, Multiply<DynamicPolicy>};

}  // namespace tailor::kernels::TAILOR_ISA
