// Elementwise float32 arithmetic. Every result is the one that IEEE 754 gives for the formula beside it.
#pragma once

#include "tensorflow_lite/kernels/elementwise/map.h"
#include "tensorflow_lite/kernels/isa.h"

namespace tailor::kernels {

struct ArithmeticKernels {
  MapKernel add, subtract, multiply, divide;  // then clamped
  MapKernel affine;                           // clamp(a * p + q)
  MapKernel maximum, minimum, squared_difference;
  MapKernel prelu;       // a > 0 ? a : a * b
  MapKernel leaky_relu;  // a > 0 ? a : a * p
  MapKernel hard_swish;
  MapKernel abs, sqrt, rsqrt, floor, ceil, round;
  MapKernel equal, not_equal, less, less_equal;  // to bool
  MapKernel select;                              // a ? b : c, for any 32-bit elements
  MapKernel from_float16;
};
TAILOR_DECLARE_KERNELS(ArithmeticKernels);

}  // namespace tailor::kernels
