// The ops that multiply by weights. Each is lowered once for all types; entry.cc pairs it with one type's steps.
#pragma once

#include "tensorflow_lite/plan/lowering.h"
#include "tensorflow_lite/steps/linear.h"

namespace tailor::ops {

using LinearFactory = std::unique_ptr<LinearStep> (*)(const Linear&);

Status Conv2d(Lowering& op, LinearFactory convolution);
Status DepthwiseConv2d(Lowering& op, LinearFactory convolution, LinearFactory depthwise);
Status FullyConnected(Lowering& op, LinearFactory convolution);
Status Int16FullyConnected(Lowering& op, LinearFactory convolution);
Status DynamicFullyConnected(Lowering& op, LinearFactory convolution, LinearFactory nibbles);
// `sums` serves an int16 output.
Status UnsignedFullyConnected(Lowering& op, LinearFactory convolution, LinearFactory sums);
// `sums` serves an int32 output.
Status BatchMatMul(Lowering& op, LinearFactory convolution, LinearFactory sums = nullptr);
Status TransposeConv(Lowering& op, LinearFactory convolution);
Status TransposeConvWithBias(Lowering& op, LinearFactory convolution);
Status Conv3d(Lowering& op, LinearFactory convolution);
Status Conv3dTranspose(Lowering& op, LinearFactory convolution);

}  // namespace tailor::ops
