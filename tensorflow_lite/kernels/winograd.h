// Winograd's transforms along one axis. F(m, 3) gives m outputs of a 3-tap filter from m + 2 products: inputs and
// weights are taken to m + 2 points, multiplied there, and the results taken back.
#pragma once

#include <cstddef>

#include "tensorflow_lite/core/window.h"
#include "tensorflow_lite/kernels/isa.h"

namespace tailor::kernels {

inline constexpr int kMostWinogradPoints = 6;

// Combines the sources into the targets, element by element, over `runs` runs of `length` floats.
struct WinogradPass {
  const float* sources[kMostWinogradPoints];
  float* targets[kMostWinogradPoints];
  size_t length, runs, source_step, target_step;

  // For results. The bias has an entry for each element of a run.
  const float* bias;
  Clamp clamp;
};

struct WinogradKernels {
  using Function = void (*)(const WinogradPass&);
  struct Transform {
    // These may write a vector past the end of each run.
    Function weights, inputs, results;
    Function finished_results;  // with the bias and the clamp
  };
  Transform by_half_tile[3];  // for tiles of 1 (which only copies), 2 and 4
};
TAILOR_DECLARE_KERNELS(WinogradKernels);

}  // namespace tailor::kernels
