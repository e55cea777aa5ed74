// Bilinear resizing of images of [batch, height, width, channels].
#pragma once

#include <cstddef>
#include <cstdint>

#include "tensorflow_lite/core/window.h"
#include "tensorflow_lite/kernels/isa.h"

namespace tailor::kernels {

// The two input positions that an output position lies between, and the share of the second.
struct BilinearTap {
  int32_t first, second;
  float weight;  // for int16, a multiple of 1/1024
};

struct BilinearArgs {
  const void* input;
  void* output;
  const BilinearTap* rows;
  const BilinearTap* columns;
  int input_height, input_width, output_height, output_width, channels;
  Clamp clamp;  // for floats
};

// Computes output rows [begin, end), counted through the batch. The scratch holds two lines of kBilinearLineSlack more
// elements than an output row, at four bytes each.
using BilinearFunction = void (*)(const BilinearArgs& args, int64_t begin, int64_t end, void* scratch);
inline constexpr int kBilinearLineSlack = 32;

#define TAILOR_BILINEAR_KERNEL(Name) \
  struct Name {                      \
    BilinearFunction run;            \
  };                                 \
  TAILOR_DECLARE_KERNELS(Name)

TAILOR_BILINEAR_KERNEL(BilinearFloat);
TAILOR_BILINEAR_KERNEL(BilinearInt8);
TAILOR_BILINEAR_KERNEL(BilinearUInt8);
TAILOR_BILINEAR_KERNEL(BilinearInt16);

}  // namespace tailor::kernels
