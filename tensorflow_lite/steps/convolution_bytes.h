#pragma once

#include "tensorflow_lite/steps/convolution.h"

namespace tailor {

// A product of quantized 8-bit tensors. The kernel multiplies stored values, and the zero points come out as a term for
// each column and, if the weights have one, each row:
//   sum (a - za)(w - zw) = sum a w - za sum (w - zw) - zw sum a
std::unique_ptr<LinearStep> ByteConvolution(const Linear& linear,
                                            const kernels::ByteProduct& (*kernels_for)(kernels::Isa));

}  // namespace tailor
