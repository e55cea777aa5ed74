// A float32 convolution in fewer multiplies, along one axis or both; see kernels/winograd.h.
#pragma once

#include "tensorflow_lite/steps/linear.h"

namespace tailor {

// Output pixels in a tile: 2 or 4 on an axis with three taps, no stride and no dilation. 1 leaves an axis as it is,
// which across may be any undilated window, and down must be a single tap with no stride.
struct WinogradTile {
  int height, width;
};

inline constexpr int PointsOf(int tile) { return tile == 1 ? 1 : tile + 2; }

// The weights and bias must be constant, with one group.
std::unique_ptr<LinearStep> WinogradConvolution(const Linear& linear, WinogradTile tile);

}  // namespace tailor
