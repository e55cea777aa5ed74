#include "tensorflow_lite/kernels/reduce/integer_sum.h"

#include "tensorflow_lite/kernels/reduce/reducer.h"

namespace tailor::kernels::TAILOR_ISA {

TAILOR_DEFINE_KERNELS(Int8Sums) = {{Reducer<Sum, int8_t, int32_t>::kReduction, Reducer<Sum, int32_t>::kReduction}};
TAILOR_DEFINE_KERNELS(UInt8Sums) = {{Reducer<Sum, uint8_t, int32_t>::kReduction, Reducer<Sum, int32_t>::kReduction}};

}  // namespace tailor::kernels::TAILOR_ISA
