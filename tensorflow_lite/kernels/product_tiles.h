// The register tiles of the matrix product, written once for every element type.
//
// A Policy gives the arithmetic: Sum, Finish, kGroupBytes (of packed weights for one column), Start, Broadcast,
// LoadWeights, Accumulate and Store.
#pragma once

#include "tensorflow_lite/kernels/intrinsics.h"
#include "tensorflow_lite/kernels/product.h"

namespace tailor::kernels::TAILOR_ISA {
namespace {

constexpr size_t kMaxVectors = kHas32Registers ? 4 : 2;

// As many rows as leave registers for the weights and a broadcast; past 8, their addresses would spill.
constexpr size_t TileRows(size_t vectors) { return vectors == kMaxVectors ? 6 : 8; }

struct Panel {
  const std::byte* weights;
  size_t column, width;
  size_t step;  // bytes from one group of the depth to the next
  size_t fetch_step = 0;
};

template <class Policy, size_t kRows, size_t kVectors>
HWY_NOINLINE void MultiplyTiles(const Product& product, const typename Policy::Finish& shared_finish,
                                const Panel& shared_panel, size_t row, const size_t end_row) {
  using Sum = typename Policy::Sum;
  constexpr size_t kVectorStep = kLanes * Policy::kGroupBytes;
  // A single row has too few sums to hide the latency of an addition, so it takes several steps of the depth at once.
  constexpr size_t kSteps = kRows > 1 ? 1 : kVectors > 2 ? 2 : 4;
  // Copies, since stores of bytes could alias the caller's.
  const Product local = product;
  const typename Policy::Finish finish = shared_finish;
  const Panel panel = shared_panel;
  // Large weights come from memory, which would stall the first tile of every panel. So the tiles of one panel share
  // the fetching of what follows it.
  constexpr bool kFetchAhead = HWY_ARCH_X86 && kVectors == kMaxVectors && kRows > 1;
  uintptr_t ahead = reinterpret_cast<uintptr_t>(panel.weights) + local.taps * local.run / 4 * panel.step;
  for (; row < end_row; row += kRows) {
    Sum sums[kRows * kSteps][kVectors];  // `= {}` would not clear NEON vectors
    TAILOR_UNROLL for (size_t i = 0; i < kRows * kSteps * kVectors; ++i) {
      sums[i / kVectors][i % kVectors] = hn::Zero(hn::DFromV<Sum>());
    }
    const std::byte* inputs[kRows];
    TAILOR_UNROLL for (size_t r = 0; r < kRows; ++r) inputs[r] = local.input + local.row_offsets[row + r];
    Policy::template Start<kRows, kVectors>(finish, row, panel.column, sums);

    const std::byte* weights = panel.weights;
    const auto step = [&](ptrdiff_t offset, Sum(*into)[kVectors]) __attribute__((always_inline)) {
      Sum columns[kVectors];
      TAILOR_UNROLL for (size_t v = 0; v < kVectors; ++v) columns[v] = Policy::LoadWeights(weights + v * kVectorStep);
      weights += hwy::IsSame<Sum, Floats>() ? panel.step : kVectors * kVectorStep;
      if (kFetchAhead) __builtin_prefetch(reinterpret_cast<const void*>(ahead += panel.fetch_step), 0, 2);
      TAILOR_UNROLL for (size_t r = 0; r < kRows; ++r) {
        const Sum activations = Policy::Broadcast(inputs[r] + offset);
        TAILOR_UNROLL for (size_t v = 0; v < kVectors; ++v) into[r][v] =
            Policy::Accumulate(into[r][v], activations, columns[v]);
      }
    };
    size_t tap = 0;
    TAILOR_NO_UNROLL do {
      ptrdiff_t offset = local.tap_offsets[tap];
      const ptrdiff_t end = offset + local.run;
      if constexpr (kSteps > 1) {
        TAILOR_NO_UNROLL for (; end - offset >= static_cast<ptrdiff_t>(4 * kSteps); offset += 4 * kSteps) {
          TAILOR_UNROLL for (size_t s = 0; s < kSteps; ++s) step(offset + 4 * s, sums + s);
        }
        if (offset == end) continue;
      }
      TAILOR_NO_UNROLL do step(offset, sums);
      while ((offset += 4) != end);
    }
    while (++tap != local.taps);
    TAILOR_UNROLL for (size_t s = 1; s < kSteps; ++s) {
      TAILOR_UNROLL for (size_t v = 0; v < kVectors; ++v) sums[0][v] = hn::Add(sums[0][v], sums[s][v]);
    }
    Policy::template Store<kRows, kVectors>(finish, sums, row, panel, local.output + row * local.output_stride,
                                            local.output_stride);
  }
}

// Rows that do not fill a tile are computed by one that overlaps its predecessor, so no tile has a ragged edge.
template <class Policy, size_t kVectors = kMaxVectors>
HWY_INLINE void MultiplyPanel(const Product& product, const typename Policy::Finish& finish, const Panel& panel) {
  if constexpr (kVectors > 1) {
    if (panel.width <= (kVectors - 1) * kLanes) return MultiplyPanel<Policy, kVectors - 1>(product, finish, panel);
  }
  constexpr size_t kFull = TileRows(kVectors), kHalf = kFull / 2;
  const size_t rows = product.rows, rest = rows % kFull;
  if (rows == 1) return MultiplyTiles<Policy, 1, kVectors>(product, finish, panel, 0, 1);
  size_t row = rows - rest;
  if (row) MultiplyTiles<Policy, kFull, kVectors>(product, finish, panel, 0, row);
  if (row && rest > kHalf) return MultiplyTiles<Policy, kFull, kVectors>(product, finish, panel, rows - kFull, rows);
  for (; row + 2 < rows && rows >= kHalf; row += kHalf) {
    const size_t first = HWY_MIN(row, rows - kHalf);
    MultiplyTiles<Policy, kHalf, kVectors>(product, finish, panel, first, first + kHalf);
  }
  for (; row < rows; row += 2) {
    const size_t first = HWY_MIN(row, rows - 2);
    MultiplyTiles<Policy, 2, kVectors>(product, finish, panel, first, first + 2);
  }
}

template <class Policy>
void Multiply(const Product& product, const typename Policy::Finish& finish) {
  const size_t full_width = product.panel_vectors * kLanes;
  const size_t tiles = product.rows / TileRows(kMaxVectors),
               fetch_share = tiles > 1 ? 255u / static_cast<uint32_t>(tiles) + 1 : 256;
  for (size_t column = 0; column < product.columns; column += full_width) {
    const size_t width = HWY_MIN(full_width, product.columns - column);
    const size_t step = RoundUp(width, kLanes) * Policy::kGroupBytes;
    Panel panel = {product.weights + column * product.depth_groups * Policy::kGroupBytes + product.first_group * step,
                   column, width, step};
    if (product.weight_stride) panel = {product.weights + column * sizeof(float), column, width, product.weight_stride};
    panel.fetch_step = HWY_MIN(64, step * fetch_share >> 8);
    MultiplyPanel<Policy>(product, finish, panel);
  }
}

// Store, for 32-bit results.
template <size_t kRows, size_t kVectors, class Sum, class Map>
HWY_INLINE void StoreWords(const Sum (*sums)[kVectors], const Panel& panel, std::byte* output, size_t stride,
                           const Map& map) {
  output += 4 * panel.column;
  const size_t last_lanes = panel.width - (kVectors - 1) * kLanes;
  TAILOR_UNROLL for (size_t r = 0; r < kRows; ++r, output += stride) {
    TAILOR_UNROLL for (size_t v = 0; v < kVectors; ++v) {
      StoreUpTo(map(sums[r][v]), v + 1 < kVectors ? kLanes : last_lanes, output + v * kVectorBytes);
    }
  }
}

// `convert` turns one vector of input into kGrowth of output. Whole vectors are stored, each run covering the excess of
// the one before.
template <size_t kGrowth, class Convert>
HWY_INLINE void StageRows(const Staging& staging, const Convert& convert) {
  const Staging local = staging;
  const Bytes padding = hn::Set(kByte, local.padding);
  for (size_t row = 0; row < local.rows; ++row) {
    auto* output = reinterpret_cast<uint8_t*>(local.output + row * local.output_stride);
    TAILOR_NO_UNROLL for (size_t i = 0; i < local.before; i += kVectorBytes) convert(padding, output + kGrowth * i);
    output += kGrowth * local.before;
    TAILOR_NO_UNROLL for (size_t i = 0; i < local.count; i += kVectorBytes) {
      convert(hn::LoadU(kByte, reinterpret_cast<const uint8_t*>(local.input + row * local.input_stride + i)),
              output + kGrowth * i);
    }
    output += kGrowth * local.count;
    TAILOR_NO_UNROLL for (size_t i = 0; i < local.after; i += kVectorBytes) convert(padding, output + kGrowth * i);
  }
}

[[maybe_unused]] void StageUnchanged(const Staging& staging) {
  StageRows<1>(staging, [](Bytes bytes, uint8_t* output) { hn::StoreU(bytes, kByte, output); });
}

}  // namespace
}  // namespace tailor::kernels::TAILOR_ISA
