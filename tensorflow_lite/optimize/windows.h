// Questions that rewrites ask of convolutions.
#pragma once

#include "tensorflow_lite/steps/linear.h"

namespace tailor::optimize {

// The plain or depthwise convolution at a position, or null.
inline LinearStep* ConvolutionAt(const Program& program, int position) {
  Step* step = position < 0 ? nullptr : program.steps[position].get();
  const bool slides = step && (step->kind == LinearStep::kConvolution || step->kind == LinearStep::kDepthwise);
  return slides && !step->has_effects ? step->AsLinear() : nullptr;
}

// True if it quantizes each image on the way, so that every pixel bears on all the results.
inline bool MeasuresImages(const LinearStep& step) {
  return step.input()->type == DataType::kFloat32 && step.weights->type != DataType::kFloat32;
}

// True if each pixel of the result depends on one pixel of the image, and none on padding.
inline bool PicksPixels(const LinearStep& step) {
  const auto picks = [&](const WindowAxis& window, int axis) {
    const int64_t last = int64_t{step.output()->shape[axis] - 1} * window.stride;
    return window.size == 1 && window.padding == 0 && last < step.input()->shape[axis];
  };
  return picks(step.window.y, 1) && picks(step.window.x, 2) && !MeasuresImages(step);
}

}  // namespace tailor::optimize
