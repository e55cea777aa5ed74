#include "tensorflow_lite/kernels/reduce/integer_sum.h"

#include "tensorflow_lite/kernels/reduce/reducer.h"

namespace tailor::kernels::TAILOR_ISA {

TAILOR_DEFINE_KERNELS(IntegerSumKernels) = {
    .of_int8 = Reducer<Sum, int8_t, int32_t>::kReduction,
    .of_uint8 = Reducer<Sum, uint8_t, int32_t>::kReduction,
    .of_int32 = Reducer<Sum, int32_t>::kReduction,
};

}  // namespace tailor::kernels::TAILOR_ISA
