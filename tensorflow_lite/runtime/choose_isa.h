#pragma once

#include "tensorflow_lite/core/status.h"
#include "tensorflow_lite/kernels/isa.h"

namespace tailor {

// The best instruction set in this build that the processor has, or the one that TFLITE_ISA names.
Status ChooseIsa(kernels::Isa& isa);

}  // namespace tailor
