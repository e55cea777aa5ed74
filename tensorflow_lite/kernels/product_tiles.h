// The register tiles of the matrix product, written once for every element type.
//
// A Policy adds to one of tile_arithmetic.h what comes before and after: Sum, Finish, Start and Store.
#pragma once

#include "tensorflow_lite/kernels/product.h"
#include "tensorflow_lite/kernels/tile_arithmetic.h"

namespace tailor::kernels::TAILOR_ISA {
namespace {

struct Panel {
  const std::byte* weights;
  size_t column, width;
  size_t step;  // bytes from one group of the depth to the next
  size_t fetch_step = 0;
};

// The sums of kRows rows by kVectors vectors of columns, and their way through the depth.
template <class Policy, size_t kRows, size_t kVectors>
struct Tile {
  using Sum = typename Policy::Sum;
  using Weights = decltype(Policy::LoadWeights(nullptr));
  static constexpr Reading kReading = Policy::kShape.reading;
  static constexpr ptrdiff_t kStepBytes = Policy::kStepBytes, kVectorStep = kLanes * Policy::kGroupBytes;
  // A single row has too few sums to hide the latency of an addition, so it takes several steps of the depth at once.
  static constexpr size_t kCopies = kRows > 1 || kReading == Reading::kInPairs || kReading == Reading::kWalking ? 1
                                    : kVectors > 2                                                              ? 2
                                                                                                                : 4;
  static constexpr size_t kSumRows = kReading == Reading::kInPairs ? RoundUp(kRows, 2) : kRows * kCopies;

  Sum sums[kSumRows][kVectors];
  const std::byte* inputs[kRows];
  const std::byte* weights;
  size_t weight_step;
  // Large weights come from memory, which would stall the first tile of every panel. So the tiles of one panel share
  // the fetching of what follows it.
  static constexpr bool kFetchAhead = HWY_ARCH_X86 && kVectors == Policy::kShape.max_vectors && kRows > 1;
  uintptr_t ahead;
  size_t fetch_step;

  HWY_INLINE void NextWeights() {
    weights += hwy::IsSame<Sum, Floats>() ? weight_step : kVectors * kVectorStep;
    if (kFetchAhead) __builtin_prefetch(reinterpret_cast<const void*>(ahead += fetch_step), 0, 2);
  }

  HWY_INLINE void TakeWeights(Weights* columns) {
    TAILOR_UNROLL for (size_t v = 0; v < kVectors; ++v) {
      if constexpr (requires { Policy::LoadWeights(weights, v); }) {
        columns[v] = Policy::LoadWeights(weights, v);
      } else {
        columns[v] = Policy::LoadWeights(weights + v * kVectorStep);
      }
    }
    NextWeights();
  }

  template <class Activations>
  static HWY_INLINE void AddRow(Sum* row, const Activations& activations, const Weights* columns) {
    TAILOR_UNROLL for (size_t v = 0; v < kVectors; ++v) row[v] = Policy::Accumulate(row[v], activations, columns[v]);
  }

  HWY_INLINE void StepAt(ptrdiff_t offset, size_t copy = 0) {
    Weights columns[kVectors];
    TakeWeights(columns);
    TAILOR_UNROLL for (size_t r = 0; r < kRows; ++r)
        AddRow(sums[copy + r], Policy::Broadcast(inputs[r] + offset), columns);
  }

  // Where registers allow, every load comes first: a core that runs in order then waits for memory just once.
  template <int... kLane>
  HWY_INLINE void StepByLane(ptrdiff_t offset) {
    constexpr bool kLoadsFirst = hwy::IsSame<Weights, Sum>();
    Weights columns[sizeof...(kLane)][kVectors];
    Bytes rows[kRows];
    TAILOR_UNROLL for (size_t r = 0; r < kRows; ++r) {
      rows[r] = hn::LoadU(kByte, reinterpret_cast<const uint8_t*>(inputs[r] + offset));
    }
    if constexpr (kLoadsFirst) (TakeWeights(columns[kLane]), ...);
    const auto step = [&]<int kStep>() __attribute__((always_inline)) {
      if constexpr (!kLoadsFirst) TakeWeights(columns[kStep]);
      TAILOR_UNROLL for (size_t i = 0; kRows > 1 && i < kRows * kVectors; ++i)
          FinishHere(sums[i / kVectors][i % kVectors]);
      TAILOR_UNROLL for (size_t r = 0; r < kRows; ++r) {
        AddRow(sums[kStep % kCopies + r], Policy::template Lane<kStep>(rows[r]), columns[kStep]);
      }
    };
    (step.template operator()<kLane>(), ...);
  }

  HWY_INLINE void StepInPairs(ptrdiff_t offset) {
    decltype(Policy::Broadcast(weights)) pairs[kSumRows / 2];
    TAILOR_UNROLL for (size_t r = 0; r < kRows; r += 2) {
      pairs[r / 2] = Policy::LoadRows(inputs[r] + offset, inputs[HWY_MIN(r + 1, kRows - 1)] + offset);
    }
    TAILOR_UNROLL for (size_t v = 0; v < kVectors; ++v) {
      const auto columns = Policy::LoadWeights(weights + v * kVectorStep);
      TAILOR_UNROLL for (size_t r = 0; r < kRows; r += 2) {
        Policy::AccumulateSquares(sums[r][v], sums[r + 1][v], pairs[r / 2], columns);
      }
    }
    NextWeights();
  }

  HWY_INLINE void Walk(ptrdiff_t offset, ptrdiff_t end) {
    const std::byte* next[kRows];
    TAILOR_UNROLL for (size_t r = 0; r < kRows; ++r) next[r] = inputs[r] + offset;
    const std::byte* const last = inputs[0] + end;
    const auto take = [&](size_t r) __attribute__((always_inline)) {
      const auto activations = Policy::Broadcast(next[r]);
      next[r] += kStepBytes;
      asm("" : "+r"(next[r]));  // or the compiler goes back to one offset
      return activations;
    };
    TAILOR_NO_UNROLL do {
      // Each row is loaded one row early.
      auto upcoming = take(0);
      Weights columns[kVectors];
      TakeWeights(columns);
      TAILOR_UNROLL for (size_t r = 0; r < kRows; ++r) {
        const auto activations = upcoming;
        if (r + 1 < kRows) upcoming = take(r + 1);
        AddRow(sums[r], activations, columns);
        TAILOR_UNROLL for (Sum& sum : sums[r]) FinishHere(sum);
      }
    }
    while (next[0] != last);
  }

  // Adds bytes [offset, end) of each row.
  HWY_INLINE void AddRun(ptrdiff_t offset, ptrdiff_t end) {
    if constexpr (kReading == Reading::kWalking) return Walk(offset, end);
    constexpr ptrdiff_t kSteps = kReading == Reading::kByLane ? 4 : kCopies;
    if constexpr (kSteps > 1) {
      TAILOR_NO_UNROLL for (; end - offset >= kSteps * kStepBytes; offset += kSteps * kStepBytes) {
        if constexpr (kReading == Reading::kByLane) {
          StepByLane<0, 1, 2, 3>(offset);
        } else {
          TAILOR_UNROLL for (size_t copy = 0; copy < kCopies; ++copy) StepAt(offset + copy * kStepBytes, copy);
        }
      }
      if (offset == end) return;
    }
    TAILOR_NO_UNROLL do {
      if constexpr (kReading == Reading::kInPairs) {
        StepInPairs(offset);
      } else {
        StepAt(offset);
      }
    }
    while ((offset += kStepBytes) != end);
  }

  // Between two rows of four columns and two squares of two by two, in either direction.
  HWY_INLINE void SwapCorners() {
    TAILOR_UNROLL for (size_t i = 0; kReading == Reading::kInPairs && i < kSumRows / 2 * kVectors; ++i) {
      Sum &first = sums[i / kVectors * 2][i % kVectors], &second = sums[i / kVectors * 2 + 1][i % kVectors];
      const hn::DFromV<Sum> tag;
      const Sum lower = hn::ConcatLowerLower(tag, second, first);
      second = hn::ConcatUpperUpper(tag, second, first);
      first = lower;
    }
  }

  // The first kRows of the sums have been started.
  HWY_INLINE void AddTaps(const Product& product) {
    TAILOR_UNROLL for (size_t i = kRows * kVectors; i < kSumRows * kVectors; ++i) {
      sums[i / kVectors][i % kVectors] = hn::Zero(hn::DFromV<Sum>());
    }
    SwapCorners();
    size_t tap = 0;
    TAILOR_NO_UNROLL do AddRun(product.tap_offsets[tap], product.tap_offsets[tap] + product.run);
    while (++tap != product.taps);
    SwapCorners();
    TAILOR_UNROLL for (size_t copy = 1; copy < kCopies; ++copy) {
      TAILOR_UNROLL for (size_t v = 0; v < kVectors; ++v) sums[0][v] = hn::Add(sums[0][v], sums[copy][v]);
    }
  }
};

template <class Policy, size_t kRows, size_t kVectors>
HWY_NOINLINE void MultiplyTiles(const Product& product, const typename Policy::Finish& shared_finish,
                                const Panel& shared_panel, size_t row, const size_t end_row) {
  // Copies, since stores of bytes could alias the caller's.
  const Product local = product;
  const typename Policy::Finish finish = shared_finish;
  const Panel panel = shared_panel;
  uintptr_t ahead = reinterpret_cast<uintptr_t>(panel.weights) + local.taps * local.run / 4 * panel.step;
  for (; row < end_row; row += kRows) {
    Tile<Policy, kRows, kVectors> tile{
        .weights = panel.weights, .weight_step = panel.step, .ahead = ahead, .fetch_step = panel.fetch_step};
    TAILOR_UNROLL for (size_t r = 0; r < kRows; ++r) tile.inputs[r] = local.input + local.row_offsets[row + r];
    Policy::template Start<kRows, kVectors>(finish, row, panel.column, tile.sums);
    tile.AddTaps(local);
    ahead = tile.ahead;
    Policy::template Store<kRows, kVectors>(finish, tile.sums, row, panel, local.output + row * local.output_stride,
                                            local.output_stride);
  }
}

// Rows that do not fill a tile are computed by one that overlaps its predecessor, so no tile has a ragged edge.
template <class Policy, size_t kVectors = Policy::kShape.max_vectors>
HWY_INLINE void MultiplyPanel(const Product& product, const typename Policy::Finish& finish, const Panel& panel) {
  if constexpr (kVectors > 1) {
    if (panel.width <= (kVectors - 1) * kLanes) return MultiplyPanel<Policy, kVectors - 1>(product, finish, panel);
  }
  constexpr size_t kFull = Policy::kShape.rows[kVectors - 1], kHalf = kFull / 2;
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
  const size_t tiles = product.rows / Policy::kShape.rows[Policy::kShape.max_vectors - 1],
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
