// Elementwise float32 functions that are approximated, to a few units in the last place.
#pragma once

#include "tensorflow_lite/kernels/elementwise/map.h"
#include "tensorflow_lite/kernels/isa.h"

namespace tailor::kernels {

struct TranscendentalKernels {
  MapKernel exp, log, logistic, swish, tanh, elu, gelu, gelu_by_tanh, sin, cos;
};
TAILOR_DECLARE_KERNELS(TranscendentalKernels);

}  // namespace tailor::kernels
