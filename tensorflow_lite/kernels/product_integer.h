// What the integer matrix products share.
#pragma once

#include "tensorflow_lite/kernels/product_tiles.h"

namespace tailor::kernels::TAILOR_ISA {
namespace {

// Gives the int32 sums.
template <class Base>
struct IntegerPolicy : Base {
  using Sum = Ints;
  using Finish = IntegerFinish;
  static constexpr ProductLayout kLayout = {kLanes, Base::kShape.max_vectors, Base::kGroup, Base::kActivationOffset,
                                            Base::kHasExcess};

  template <size_t kRows, size_t kVectors>
  static HWY_INLINE void Start(const Finish& finish, size_t row, size_t column, Sum (*sums)[kVectors]) {
    TAILOR_UNROLL for (size_t v = 0; v < kVectors; ++v) {
      const Ints terms = hn::LoadU(kInt, finish.column_terms + column + v * kLanes);
      TAILOR_UNROLL for (size_t r = 0; r < kRows; ++r) sums[r][v] = terms;
    }
    if (!finish.row_terms) return;
    TAILOR_UNROLL for (size_t r = 0; r < kRows; ++r) {
      const Ints term = hn::Set(kInt, finish.row_terms[row + r]);
      TAILOR_UNROLL for (size_t v = 0; v < kVectors; ++v) sums[r][v] = hn::Add(sums[r][v], term);
    }
  }

  template <size_t kRows, size_t kVectors>
  static HWY_INLINE void Store(const Finish&, const Sum (*sums)[kVectors], size_t, const Panel& panel,
                               std::byte* output, size_t stride) {
    StoreWords<kRows>(sums, panel, output, stride, [](Ints sum) { return sum; });
  }
};

constexpr size_t kStagedSize = ByteTile::kStepBytes / ByteTile::kGroup;

HWY_INLINE Ints OnesInGroups() { return hn::Set(kInt, kStagedSize == 1 ? 0x01010101 : 0x00010001); }

// Lane by lane, staged values times weights of 0 or 1.
HWY_INLINE Ints AddStaged(Ints sums, Ints values, Ints weights) {
  if constexpr (kIsNeon) return NibbleDot::Accumulate(sums, values, weights);
  return ByteDot::Accumulate(sums, values, weights);
}

[[maybe_unused]] void StageBytes(const Staging& staging) {
  const Bytes flip = hn::Set(kByte, (staging.is_signed ? 0x80 : 0) ^ ByteTile::kActivationOffset);
  StageRows<kStagedSize>(staging, [flip](Bytes bytes, uint8_t* output) {
    bytes = hn::Xor(bytes, flip);
    if constexpr (kStagedSize == 1) return hn::StoreU(bytes, kByte, output);
    hn::StoreU(hn::BitCast(kByte, hn::PromoteLowerTo(kTag<uint16_t>, bytes)), kByte, output);
    hn::StoreU(hn::BitCast(kByte, hn::PromoteUpperTo(kTag<uint16_t>, bytes)), kByte, output + kVectorBytes);
  });
}

[[maybe_unused]] void SumRows(const Product& product, size_t run, int32_t factor, int32_t* sums) {
  const size_t whole = (run * kStagedSize - 1) / kVectorBytes * kVectorBytes;
  const Ints ones = OnesInGroups();
  const Ints last_ones =
      hn::BitCast(kInt, hn::IfThenElseZero(hn::FirstN(kByte, run * kStagedSize - whole), hn::BitCast(kByte, ones)));
  const Product local = product;
  // A vector of rows at a time, so that adding up the lanes of each is one transposing tree.
  for (size_t first = 0; first < local.rows; first += kLanes) {
    const size_t count = HWY_MIN(kLanes, local.rows - first);
    const std::byte* inputs[kLanes];
    Ints rows[kLanes];
    TAILOR_UNROLL for (size_t r = 0; r < kLanes; ++r) {
      inputs[r] = local.input + local.row_offsets[first + (r < count ? r : 0)];
      rows[r] = hn::Zero(kInt);
    }
    TAILOR_NO_UNROLL for (size_t tap = 0; tap < local.taps; ++tap) {
      TAILOR_NO_UNROLL for (size_t i = 0; i <= whole; i += kVectorBytes) {
        const Ints weights = i < whole ? ones : last_ones;
        const ptrdiff_t offset = local.tap_offsets[tap] + i;
        TAILOR_UNROLL for (size_t r = 0; r < kLanes; ++r) {
          const Bytes values = hn::LoadU(kByte, reinterpret_cast<const uint8_t*>(inputs[r] + offset));
          rows[r] = AddStaged(rows[r], hn::BitCast(kInt, values), weights);
        }
      }
    }
    StoreUpTo(hn::Mul(SumEach(rows), hn::Set(kInt, factor)), count, reinterpret_cast<std::byte*>(sums + first));
  }
}

[[maybe_unused]] void SumColumns(const Product& product, int32_t staged_value, int32_t* sums) {
  constexpr size_t kGroup = ByteTile::kGroup;
  const uint64_t row =
      kStagedSize == 1 ? static_cast<uint8_t>(staged_value) * 0x0101010101010101u : staged_value * 0x10001u;
  const auto activations = ByteTile::Broadcast(reinterpret_cast<const std::byte*>(&row));
  const size_t columns = RoundUp(product.columns, kLanes), full_width = product.panel_vectors * kLanes;
  for (size_t column = 0; column < columns; column += kLanes) {
    const size_t panel = column - column % full_width, width = HWY_MIN(full_width, columns - panel);
    const std::byte* weights = product.weights + (panel * product.depth_groups + column - panel) * kGroup;
    Ints sum = hn::Zero(kInt);
    TAILOR_NO_UNROLL for (size_t group = 0; group < product.depth_groups; ++group, weights += width * kGroup) {
      sum = hn::Add(sum, ByteTile::Accumulate(hn::Zero(kInt), activations, ByteTile::LoadWeights(weights)));
    }
    hn::StoreU(sum, kInt, sums + column);
  }
}

}  // namespace
}  // namespace tailor::kernels::TAILOR_ISA
