// A convolution with few output channels leaves most lanes idle. Several adjacent output pixels are then computed as
// the channels of one, through a wider window whose weights are each pixel's own, shifted, among zeros.
#pragma once

#include "tensorflow_lite/steps/linear.h"
#include "tensorflow_lite/steps/packing.h"

namespace tailor {

struct PixelGroup {
  int64_t pixels = 1;
  double cost = 0;  // vector multiplies for one pixel
};

// The cheapest number of pixels in a group, for rows of `width` pixels. `finish_cost` is the work on each vector of
// results, in multiplies.
PixelGroup ChoosePixelGroup(const Packing& packing, const WindowAxis& x, int64_t width, int finish_cost,
                            bool may_group);

// Replaces the step's constant weights, its bias and its window, and brings `packing` into line.
Status GroupPixels(Program& program, int64_t pixels, LinearStep& step, Packing& packing);

}  // namespace tailor
