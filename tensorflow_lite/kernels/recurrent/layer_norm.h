// Layer normalisation of an integer LSTM's gate, which follows LiteRT to the bit.
#pragma once

#include <cstddef>
#include <cstdint>

#include "tensorflow_lite/kernels/fixed_point.h"

namespace tailor::kernels {

struct GateNorm {
  const int16_t* weights;  // null for a gate that is not normalised
  const int32_t* biases;
  FixedMultiplier scale;
  int32_t least_variance;  // stands in for a variance that rounds to zero
};

// In place. The result has 12 fractional bits.
void NormalizeGate(const GateNorm& norm, int16_t* gate, size_t count);

}  // namespace tailor::kernels
