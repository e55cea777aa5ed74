// What the integer matrix products share.
#pragma once

#include "tensorflow_lite/kernels/product_tiles.h"

namespace tailor::kernels::TAILOR_ISA {
namespace {

// Gives the int32 sums.
template <class Dot>
struct IntegerPolicy : Dot {
  using Sum = Ints;
  using Finish = IntegerFinish;
  static constexpr size_t kGroupBytes = Dot::kGroup;
  static constexpr ProductLayout kLayout = {kLanes, kMaxVectors, Dot::kGroup, Dot::kActivationOffset};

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

  static HWY_INLINE Sum Broadcast(const std::byte* input) {
    int32_t group;
    std::memcpy(&group, input, sizeof group);
    return hn::Set(kInt, group);
  }

  template <size_t kRows, size_t kVectors>
  static HWY_INLINE void Store(const Finish&, const Sum (*sums)[kVectors], size_t, const Panel& panel,
                               std::byte* output, size_t stride) {
    StoreWords<kRows>(sums, panel, output, stride, [](Ints sum) { return sum; });
  }
};

constexpr size_t kStagedSize = 4 / ByteDot::kGroup;

HWY_INLINE Ints OnesInGroups() { return hn::Set(kInt, kStagedSize == 1 ? 0x01010101 : 0x00010001); }

[[maybe_unused]] void StageBytes(const Staging& staging) {
  const Bytes flip = hn::Set(kByte, (staging.is_signed ? 0x80 : 0) ^ ByteDot::kActivationOffset);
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
  const auto sum_row = [&](size_t row) __attribute__((always_inline)) {
    Ints sum = hn::Zero(kInt);
    TAILOR_NO_UNROLL for (size_t tap = 0; tap < local.taps; ++tap) {
      const auto* input =
          reinterpret_cast<const uint8_t*>(local.input + local.row_offsets[row] + local.tap_offsets[tap]);
      TAILOR_NO_UNROLL for (size_t i = 0; i < whole; i += kVectorBytes) {
        sum = ByteDot::Accumulate(sum, hn::BitCast(kInt, hn::LoadU(kByte, input + i)), ones);
      }
      sum = ByteDot::Accumulate(sum, hn::BitCast(kInt, hn::LoadU(kByte, input + whole)), last_ones);
    }
    return static_cast<uint32_t>(hn::ReduceSum(kInt, sum));
  };
  for (size_t row = 0; row < local.rows; ++row) sums[row] = static_cast<int32_t>(sum_row(row) * factor);
}

// Over `run` bytes' worth of groups from `first_group` on.
[[maybe_unused]] void SumColumns(const Product& product, int32_t* sums) {
  const size_t columns = RoundUp(product.columns, kLanes), full_width = product.panel_vectors * kLanes;
  for (size_t column = 0; column < columns; column += kLanes) {
    const size_t panel = column - column % full_width, width = HWY_MIN(full_width, columns - panel);
    const size_t start = panel * product.depth_groups + width * product.first_group + column - panel;
    const std::byte* weights = product.weights + start * ByteDot::kGroup;
    Ints sum = hn::Zero(kInt);
    TAILOR_NO_UNROLL for (size_t group = 0; group < product.run / 4; ++group, weights += width * ByteDot::kGroup) {
      sum = hn::Add(sum, ByteDot::Accumulate(hn::Zero(kInt), OnesInGroups(), ByteDot::LoadWeights(weights)));
    }
    hn::StoreU(sum, kInt, sums + column);
  }
}

}  // namespace
}  // namespace tailor::kernels::TAILOR_ISA
