#pragma once

#include "tensorflow_lite/kernels/isa.h"

namespace tailor {

// The most multiplies a second that one core does on activations of 4 bytes (float32), 2 or 1. It takes about a
// millisecond.
double MeasurePeak(kernels::Isa isa, int element_size);

}  // namespace tailor
