// The form that every pooling kernel has.
#pragma once

#include <cstdint>

#include "tensorflow_lite/core/window.h"

namespace tailor::kernels {

struct PoolArgs {
  const void* input;
  void* output;
  uint32_t* positions;  // of each maximum in its window, counted down the columns
  int input_height, input_width, output_height, output_width, channels;
  Window window;
  Clamp clamp;
  bool counts_padding;  // as pixels of `zero_point`; else a window is cut off at the edge
  int zero_point;
};

// Computes output rows [begin, end), counted through the batch. The scratch holds one input row at four bytes an
// element, and two vectors more.
using PoolFunction = void (*)(const PoolArgs& args, int64_t begin, int64_t end, void* scratch);

}  // namespace tailor::kernels
