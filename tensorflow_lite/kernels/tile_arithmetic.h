// For each element type and instruction set: how a tile of the matrix product multiplies, and the shape that fits the
// registers.
//
// A step takes kStepBytes of each row and, from packed weights, kGroupBytes for each column. Accumulate(sum,
// Broadcast(row), LoadWeights(columns)) adds it to a vector of sums.
#pragma once

#include "tensorflow_lite/kernels/intrinsics.h"

namespace tailor::kernels::TAILOR_ISA {
namespace {

// How the rows are read.
enum class Reading {
  kIndexed,  // each step at one offset from every row's start
  kWalking,  // through a pointer for each row, where the broadcasting load cannot add an offset
  kByLane,   // four steps in one load, where a multiply can take its operand from any lane
  kInPairs,  // two rows in one vector
};

struct TileShape {
  Reading reading;
  size_t max_vectors;
  size_t rows[4];  // by width in vectors; past 8, their addresses would spill
};

#if defined(__aarch64__)
constexpr TileShape kUsualShape = {Reading::kByLane, 2, {8, 8}};
#elif defined(__ARM_NEON)
constexpr TileShape kUsualShape = {Reading::kWalking, 2, {6, 6}};
#else
constexpr TileShape kUsualShape =
    kHas32Registers ? TileShape{Reading::kIndexed, 4, {8, 8, 8, 6}} : TileShape{Reading::kIndexed, 2, {8, 6}};
#endif

template <class T>
struct WholeLanes {
  static HWY_INLINE Vec<T> Broadcast(const std::byte* input) {
    T lane;
    std::memcpy(&lane, input, sizeof lane);
    return hn::Set(kTag<T>, lane);
  }
  template <int kLane>
  static HWY_INLINE Vec<T> Lane(Bytes row) {
    return hn::Broadcast<kLane>(hn::BitCast(kTag<T>, row));
  }
};

struct FloatTile : WholeLanes<float> {
  static constexpr TileShape kShape = kUsualShape;
  static constexpr size_t kStepBytes = 4, kGroupBytes = 4;

  static HWY_INLINE Floats Broadcast(const std::byte* input) {
    return hn::Set(kFloat, *reinterpret_cast<const float*>(input));
  }
  static HWY_INLINE Floats LoadWeights(const std::byte* packed) {
    return hn::LoadU(kFloat, reinterpret_cast<const float*>(packed));
  }
  static HWY_INLINE Floats Accumulate(Floats sum, Floats activations, Floats weights) {
    return hn::MulAdd(activations, weights, sum);
  }
};

// With `kExcess`, the sums also gain something that depends on the column alone.
template <class Dot, TileShape kTileShape, bool kExcess = false>
struct IntegerTile : Dot {
  static constexpr TileShape kShape = kTileShape;
  static constexpr size_t kStepBytes = Most(4, Dot::kGroup), kGroupBytes = Dot::kGroup;
  static constexpr bool kHasExcess = kExcess;
};

template <class Dot>
struct ByLanes : Dot, WholeLanes<int32_t> {};

#if defined(__aarch64__)
using WordTile = IntegerTile<NeonWordDot, TileShape{Reading::kByLane, 2, {6, 8}}>;
#elif defined(__ARM_NEON)
using WordTile = IntegerTile<NeonWordDot, TileShape{Reading::kWalking, 2, {6, 4}}>;
#else
using WordTile = IntegerTile<ByLanes<WordDot>, kUsualShape>;
#endif

#if defined(__ARM_FEATURE_MATMUL_INT8)
using ByteTile = IntegerTile<MatrixDot, TileShape{Reading::kInPairs, 4, {8, 8, 8, 6}}>;
#elif defined(__ARM_FEATURE_DOTPROD) || !defined(__ARM_NEON)
using ByteTile = IntegerTile<ByLanes<ByteDot>, kUsualShape>;
#elif defined(__aarch64__)
using ByteTile = IntegerTile<NeonByteDot, TileShape{Reading::kWalking, 4, {8, 8, 6, 4}}, true>;
#else
using ByteTile = IntegerTile<NeonByteDot, TileShape{Reading::kWalking, 2, {6, 4}}, true>;
#endif

}  // namespace
}  // namespace tailor::kernels::TAILOR_ISA
