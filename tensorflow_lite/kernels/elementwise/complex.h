#pragma once

#include "tensorflow_lite/kernels/elementwise/map.h"
#include "tensorflow_lite/kernels/isa.h"

namespace tailor::kernels {

struct ComplexKernels {
  MapKernel magnitude;  // complex64 to float32
};
TAILOR_DECLARE_KERNELS(ComplexKernels);

}  // namespace tailor::kernels
