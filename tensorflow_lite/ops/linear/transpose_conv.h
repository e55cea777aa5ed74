#pragma once

#include "tensorflow_lite/ops/linear/operands.h"

namespace tailor::ops {

// Emits a checked 2-D transposed convolution. The window's padding is what is cropped from the start of the full
// result.
Status EmitTransposedConvolution(Lowering& op, const Linear& linear, LinearFactory convolution);

}  // namespace tailor::ops
