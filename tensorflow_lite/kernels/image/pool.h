// Pooling over images of [batch, height, width, channels].
#pragma once

#include <cstddef>
#include <cstdint>

#include "tensorflow_lite/core/window.h"
#include "tensorflow_lite/kernels/isa.h"

namespace tailor::kernels {

struct PoolArgs {
  const void* input;
  void* output;
  uint32_t* positions;  // of each maximum in its window, counted down the columns
  int input_height, input_width, output_height, output_width, channels;
  Window window;
  Clamp clamp;
};

// Computes output rows [begin, end), counted through the batch. The scratch holds one input row at four bytes an
// element, and two vectors more.
using PoolFunction = void (*)(const PoolArgs& args, int64_t begin, int64_t end, void* scratch);

// A table for each pair, so that the linker drops the others.
#define TAILOR_POOL_KERNEL(Name) \
  struct Name {                  \
    PoolFunction run;            \
  };                             \
  TAILOR_DECLARE_KERNELS(Name)

TAILOR_POOL_KERNEL(AveragePoolFloat);
TAILOR_POOL_KERNEL(AveragePoolHalf);
TAILOR_POOL_KERNEL(AveragePoolInt8);
TAILOR_POOL_KERNEL(AveragePoolUInt8);
TAILOR_POOL_KERNEL(AveragePoolInt16);
TAILOR_POOL_KERNEL(MaxPoolFloat);
TAILOR_POOL_KERNEL(MaxPoolInt8);
TAILOR_POOL_KERNEL(MaxPoolUInt8);
TAILOR_POOL_KERNEL(MaxPoolInt16);
TAILOR_POOL_KERNEL(L2Pool);
// The first maximum wins. Padding repeats the nearest pixel.
TAILOR_POOL_KERNEL(ArgMaxPool);
// Runs ArgMaxPool backwards, for windows that tile the image: `output` and `positions` are read, and each value goes to
// its place in `input` among zeros.
TAILOR_POOL_KERNEL(MaxUnpool);

}  // namespace tailor::kernels
