#pragma once

#include "tensorflow_lite/kernels/copy.h"
#include "tensorflow_lite/kernels/isa.h"

namespace tailor::kernels {

TAILOR_DECLARE_KERNELS(TransposeKernels);

}  // namespace tailor::kernels
