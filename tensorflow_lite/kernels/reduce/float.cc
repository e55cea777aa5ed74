#include "tensorflow_lite/kernels/reduce/float.h"

#include "tensorflow_lite/kernels/reduce/reducer.h"

namespace tailor::kernels::TAILOR_ISA {
namespace {

void Normalize(const float* in, size_t length, float* out) {
  Floats squares = hn::Zero(kFloat);
  TAILOR_NO_UNROLL
  for (size_t i = 0; i < length; i += kLanes) {
    const Floats x = hn::IfThenElseZero(hn::FirstN(kFloat, Least(kLanes, length - i)), LoadAt<float>(in, i));
    squares = hn::MulAdd(x, x, squares);
  }
  const float norm = __builtin_sqrtf(hn::ReduceSum(kFloat, squares));
  const Floats scale = hn::Set(kFloat, 1 / (norm < 1e-6f ? 1e-6f : norm));
  Sweep(length, out, [&](size_t i) TAILOR_LAMBDA { return hn::Mul(LoadAt<float>(in, i), scale); });
}

}  // namespace

TAILOR_DEFINE_KERNELS(FloatReduceKernels) = {
    .sum = Reducer<Sum, float>::kReduction,
    .largest = Reducer<Largest, float>::kReduction,
    .smallest = Reducer<Smallest, float>::kReduction,
    .normalize = Normalize,
};

}  // namespace tailor::kernels::TAILOR_ISA
