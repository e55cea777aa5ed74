#pragma once

#include "tensorflow_lite/ops/common/checks.h"
#include "tensorflow_lite/ops/linear/families.h"

namespace tailor::ops {

// Checks that the types and quantization of a linear op's tensors go together, given its output channels and the axis
// of the weights that counts them. Narrow weights are widened unless they have a block size, and the
// clamp and the rounding are set.
Status CheckOperands(Lowering& op, Linear& linear, int channel_axis, int activation);

// Turns the int16 weights of a checked matrix product or fully connected layer into bytes; see Linear::split_weights.
void SplitWideWeights(Program& program, Linear& linear);

// The checks of both windows of a 2-D op, and its output's shape. Conv2DOptions and its like all fit.
template <class Options>
Status ReadWindow(Lowering& op, const Shape& input, const Shape& weights, int64_t channels, Window& window,
                  Shape& output) {
  window = {{weights[1], op.option(Options::stride_h), op.option(Options::dilation_h_factor)},
            {weights[2], op.option(Options::stride_w), op.option(Options::dilation_w_factor)}};
  int height, width;
  TAILOR_TRY(ResolveWindow(op.option(Options::padding), input[1], window.y, height));
  TAILOR_TRY(ResolveWindow(op.option(Options::padding), input[2], window.x, width));
  output = {input[0], height, width, channels};
  return {};
}

}  // namespace tailor::ops
