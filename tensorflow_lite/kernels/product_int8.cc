#include "tensorflow_lite/kernels/product_integer.h"
#include "tensorflow_lite/kernels/requantize.h"

namespace tailor::kernels::TAILOR_ISA {
namespace {

struct Int8Policy : IntegerPolicy<ByteDot> {
  // Narrow rows share a vector of bytes, so that packing costs the same for each result.
  template <size_t kRows, size_t kVectors>
  static HWY_INLINE void Store(const Finish& finish, const Sum (*sums)[kVectors], size_t, const Panel& panel,
                               std::byte* output, size_t stride) {
    constexpr size_t kRowsAtOnce = 4 / kVectors, kRowBytes = kVectors * kLanes, kPacks = DivideUp(kRows, kRowsAtOnce);
    const Requantizer requantizer(finish.requantization);
    const float* scales = finish.scales + panel.column;
    Bytes packs[kPacks];
    TAILOR_UNROLL for (size_t pack = 0; pack < kPacks; ++pack) {
      Ints scaled[4];
      TAILOR_UNROLL for (size_t i = 0; i < 4; ++i) {
        const size_t r = pack * kRowsAtOnce + i / kVectors, v = i % kVectors;
        const bool exists = i < kRowsAtOnce * kVectors && r < kRows;
        scaled[i] = exists ? requantizer.Scale(sums[r][v], hn::LoadU(kFloat, scales + v * kLanes)) : scaled[0];
      }
      packs[pack] = requantizer.Narrow(scaled[0], scaled[1], scaled[2], scaled[3]);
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
