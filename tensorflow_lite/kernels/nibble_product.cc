#include "tensorflow_lite/kernels/nibble_product.h"

#include "tensorflow_lite/kernels/intrinsics.h"

namespace tailor::kernels::TAILOR_ISA {
namespace {

constexpr size_t kGroup = NibbleProduct::kGroup, kVectors = kHas32Registers ? 4 : 2;
constexpr size_t kTileRows = kIsNeon && ByteDot::kGroup != 4 ? 2 : 4;  // widening multiplies need spare registers
constexpr size_t kPanelColumns = kVectors * kLanes;

// A group's low nibbles are its even weights, so its even activations are put first. The weights are multiplied as 0 to
// 15, and the terms take the added 8 out again.
void Arrange(std::byte* input, size_t blocks, size_t block_groups, int32_t* block_terms) {
  const hn::CappedTag<int8_t, kGroup> group;
  const hn::Repartition<int64_t, decltype(group)> whole;
  const auto order = hn::BitCast(group, hn::Set(whole, 0x0705030106040200));
  auto* bytes = reinterpret_cast<int8_t*>(input);
  for (size_t block = 0; block < blocks; ++block) {
    auto sum = hn::Zero(whole);
    TAILOR_NO_UNROLL for (size_t i = 0; i < block_groups; ++i, bytes += kGroup) {
      const auto values = hn::LoadU(group, bytes);
      sum = hn::Add(sum, hn::SumsOf8(values));
      hn::StoreU(hn::TableLookupBytes(values, order), group, bytes);
    }
    block_terms[block] = static_cast<int32_t>(-8 * hn::GetLane(sum));
  }
}

HWY_INLINE Ints Broadcast(const std::byte* input) {
  int32_t bytes;
  std::memcpy(&bytes, input, sizeof bytes);
  return hn::Set(kInt, bytes);
}

HWY_INLINE Floats TakeScales(const std::byte*& scales, bool half) {
  const std::byte* taken = scales;
  scales += half ? kVectorBytes / 2 : kVectorBytes;
  if (!half) return hn::Load(kFloat, reinterpret_cast<const float*>(taken));
  const hn::Rebind<hwy::float16_t, hn::ScalableTag<float>> halves;
  return hn::PromoteTo(kFloat, hn::Load(halves, reinterpret_cast<const hwy::float16_t*>(taken)));
}

// Adds `groups` groups, no more than NibbleDot allows at once.
template <size_t kRows>
HWY_INLINE void AddGroups(const std::byte* input, size_t depth, const std::byte* weights, size_t groups,
                          Ints (*sums)[kVectors]) {
  Ints partial[kRows][kVectors];
  TAILOR_UNROLL for (size_t r = 0; r < kRows; ++r) {
    TAILOR_UNROLL for (size_t v = 0; v < kVectors; ++v) partial[r][v] = NibbleDot::Open(sums[r][v]);
  }
  const Ints mask = hn::Set(kInt, 0x0F0F0F0F);
  TAILOR_NO_UNROLL do {
    TAILOR_UNROLL for (size_t half = 0; half < 2; ++half) {
      Ints nibbles[kVectors];
      TAILOR_UNROLL for (size_t v = 0; v < kVectors; ++v) {
        const Ints pairs = hn::Load(kInt, reinterpret_cast<const int32_t*>(weights) + v * kLanes);
        nibbles[v] = hn::And(half ? hn::ShiftRight<4>(pairs) : pairs, mask);
      }
      TAILOR_UNROLL for (size_t r = 0; r < kRows; ++r) {
        const Ints activations = Broadcast(input + r * depth + 4 * half);
        TAILOR_UNROLL for (size_t v = 0; v < kVectors; ++v) {
          partial[r][v] = NibbleDot::Accumulate(partial[r][v], activations, nibbles[v]);
        }
      }
    }
    input += kGroup;
    weights += kVectors * kVectorBytes;
  }
  while (--groups);
  TAILOR_UNROLL for (size_t r = 0; r < kRows; ++r) {
    TAILOR_UNROLL for (size_t v = 0; v < kVectors; ++v) sums[r][v] = NibbleDot::Close(sums[r][v], partial[r][v]);
  }
}

template <size_t kRows>
HWY_NOINLINE void MultiplyTile(const NibbleProduct& product, size_t row, size_t column) {
  const size_t blocks = product.blocks, block_groups = product.block_groups, depth = blocks * block_groups * kGroup;
  const std::byte *input = product.input + row * depth, *weights = product.weights + column * depth / 2;
  const bool half_scales = product.half_scales;
  const std::byte* scales = product.block_scales + column * blocks * (half_scales ? 2 : 4);
  const int32_t* terms = product.block_terms + row * blocks;
  Floats totals[kRows][kVectors];
  TAILOR_UNROLL for (size_t r = 0; r < kRows; ++r) {
    const Floats zero_point = hn::Set(kFloat, static_cast<float>(-product.row_scales[row + r].zero_point));
    TAILOR_UNROLL for (size_t v = 0; v < kVectors; ++v) {
      totals[r][v] = hn::Mul(zero_point, hn::LoadU(kFloat, product.column_sums + column + v * kLanes));
    }
  }
  TAILOR_NO_UNROLL for (size_t block = 0; block < blocks; ++block) {
    Ints sums[kRows][kVectors];
    TAILOR_UNROLL for (size_t r = 0; r < kRows; ++r) {
      TAILOR_UNROLL for (size_t v = 0; v < kVectors; ++v) sums[r][v] = hn::Set(kInt, terms[r * blocks + block]);
    }
    size_t left = block_groups;
    TAILOR_NO_UNROLL do {
      const size_t groups = HWY_MIN(left, NibbleDot::kMostSteps / 2);
      AddGroups<kRows>(input, depth, weights, groups, sums);
      input += groups * kGroup;
      weights += groups * kVectors * kVectorBytes;
      left -= groups;
    }
    while (left);
    TAILOR_UNROLL for (size_t v = 0; v < kVectors; ++v) {
      const Floats scale = TakeScales(scales, half_scales);
      TAILOR_UNROLL for (size_t r = 0; r < kRows; ++r) {
        totals[r][v] = hn::MulAdd(hn::ConvertTo(kFloat, sums[r][v]), scale, totals[r][v]);
      }
    }
  }
  Floats results[kRows][kVectors];  // a copy to index, so that `totals` can stay in registers
  TAILOR_UNROLL for (size_t r = 0; r < kRows; ++r) {
    TAILOR_UNROLL for (size_t v = 0; v < kVectors; ++v) results[r][v] = totals[r][v];
  }
  const Floats low = hn::Set(kFloat, product.finish.clamp.min), high = hn::Set(kFloat, product.finish.clamp.max);
  TAILOR_NO_UNROLL for (size_t r = 0; r < kRows; ++r) {
    const Floats scale = hn::Set(kFloat, product.row_scales[row + r].scale);
    TAILOR_NO_UNROLL for (size_t v = 0, at = column; v < kVectors && at < product.columns; ++v, at += kLanes) {
      const Floats result = hn::MulAdd(results[r][v], scale, hn::LoadU(kFloat, product.finish.bias + at));
      StoreUpTo(Bounded(result, low, high), product.columns - at,
                product.output + (row + r) * product.output_stride + 4 * at);
    }
  }
}

void Multiply(const NibbleProduct& product) {
  for (size_t column = 0; column < product.columns; column += kPanelColumns) {
    size_t row = 0;
    for (; row + kTileRows <= product.rows; row += kTileRows) MultiplyTile<kTileRows>(product, row, column);
    for (; row < product.rows; ++row) MultiplyTile<1>(product, row, column);
  }
}

}  // namespace

TAILOR_DEFINE_KERNELS(NibbleKernels) = {kPanelColumns, Arrange, Multiply};

}  // namespace tailor::kernels::TAILOR_ISA
