// Elementwise work on quantized integers. In the formulas, a and b have had their zero points taken off, and the result
// is rounded, offset by the output's zero point and clamped. The bytes are the same on every instruction set.
#pragma once

#include "tensorflow_lite/kernels/elementwise/map.h"
#include "tensorflow_lite/kernels/isa.h"

namespace tailor::kernels {

struct QuantizedKernels {
  // Bytes to bytes, each operand signed or unsigned.
  MapKernel add;               // a * p + b * q
  MapKernel multiply;          // a * b * p
  MapKernel prelu;             // a >= 0 ? a * p : a * b * q
  MapKernel look_up;           // table[a], by the byte's bits
  MapKernel maximum, minimum;  // of the stored values

  MapKernel from_8_bits, from_16_bits, from_32_bits;  // a * p, to float32
  MapKernel to_8_bits, to_16_bits;                    // a * p, from float32
};
TAILOR_DECLARE_KERNELS(QuantizedKernels);

}  // namespace tailor::kernels
