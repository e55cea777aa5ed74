#include "tensorflow_lite/kernels/product_integer.h"
#include "tensorflow_lite/kernels/requantize.h"

namespace tailor::kernels::TAILOR_ISA {
namespace {

struct Int8Policy : IntegerPolicy<ByteTile> {
  // Narrow rows share a vector of bytes, so that packing costs the same for each result.
  template <size_t kRows, size_t kVectors>
  static HWY_INLINE void Store(const Finish& finish, const Sum (*sums)[kVectors], size_t, const Panel& panel,
                               std::byte* output, size_t stride) {
    constexpr size_t kRowsAtOnce = 4 / kVectors, kRowBytes = kVectors * kLanes, kPacks = DivideUp(kRows, kRowsAtOnce);
    const Requantizer requantizer(finish.requantization);
    Floats scales[kVectors];
    TAILOR_UNROLL for (size_t v = 0; v < kVectors; ++v) scales[v] =
        hn::LoadU(kFloat, finish.scales + panel.column + v * kLanes);
    Ints steps[kRows * kVectors];
    TAILOR_UNROLL for (size_t i = 0; i < kRows * kVectors; ++i) steps[i] = sums[i / kVectors][i % kVectors];
    requantizer.Scale<kRows * kVectors>(steps, scales);
    Bytes packs[kPacks];
    TAILOR_UNROLL for (size_t pack = 0; pack < kPacks; ++pack) {
      const auto at = [&](size_t i) {
        return steps[HWY_MIN(pack * kRowsAtOnce * kVectors + HWY_MIN(i, kRowsAtOnce * kVectors - 1),
                             kRows * kVectors - 1)];
      };
      packs[pack] = requantizer.Narrow(at(0), at(1), at(2), at(3));
    }
    output += panel.column;
    if (kVectors != 3 && panel.width == kRowBytes) {
      TAILOR_UNROLL for (size_t r = 0; r < kRows; ++r, output += stride) {
        HWY_ALIGN uint8_t bytes[kVectorBytes];
        hn::Store(packs[r / kRowsAtOnce], kByte, bytes);
        std::memcpy(output, bytes + r % kRowsAtOnce * kRowBytes, kRowBytes);
      }
    } else {
      TAILOR_UNROLL for (size_t r = 0; r < kRows; ++r, output += stride) {
        StoreSome(packs[r / kRowsAtOnce], r % kRowsAtOnce * kRowBytes, panel.width, output);
      }
    }
  }
};

}  // namespace

TAILOR_DEFINE_KERNELS(Int8Product) = {{Int8Policy::kLayout, StageBytes, SumRows, SumColumns, Multiply<Int8Policy>}};

}  // namespace tailor::kernels::TAILOR_ISA
