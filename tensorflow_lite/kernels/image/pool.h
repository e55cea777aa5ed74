// Pooling over images of [batch, height, width, channels].
#pragma once

#include "tensorflow_lite/kernels/image/pool_args.h"
#include "tensorflow_lite/kernels/isa.h"

namespace tailor::kernels {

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
