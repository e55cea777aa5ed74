#include "tensorflow_lite/kernels/reduce/float.h"

#include "tensorflow_lite/kernels/reduce/reducer.h"
#include "tensorflow_lite/kernels/vector_math.h"

namespace tailor::kernels::TAILOR_ISA {
namespace {

// Short rows go through each pass together, so that the processor works on one while it waits for another's result.
constexpr size_t kBatch = 8;

// The sum of compute(i) over a row, for every vector's first element i. With kStore, the terms also go to `out`.
template <bool kStore, class Compute>
HWY_INLINE float SumOver(size_t length, float* out, Compute compute) {
  Floats sum = hn::Zero(kFloat);
  size_t i = 0;
  TAILOR_NO_UNROLL
  for (; i + kLanes <= length; i += kLanes) {
    const Floats terms = compute(i);
    if (kStore) hn::StoreU(terms, kFloat, out + i);
    sum = hn::Add(sum, terms);
  }
  if (i < length) {
    const Floats terms = compute(i);
    if (kStore) StoreFirst(terms, out + i, length - i);
    sum = hn::Add(sum, hn::IfThenElseZero(hn::FirstN(kFloat, length - i), terms));
  }
  return hn::ReduceSum(kFloat, sum);
}

// Two classes, as in a segmentation mask: each result is the logistic function of its lead over the other.
void SoftmaxOfPairs(const float* in, size_t rows, float* out, float beta) {
  Sweep(2 * rows, out, [&](size_t i) TAILOR_LAMBDA {
    const Floats logits = LoadAt<float>(in, i);
    return Logistic(hn::Mul(hn::Sub(logits, hn::Reverse2(kFloat, logits)), Splat(beta)));
  });
}

template <bool kLog>
void Softmax(const float* in, size_t rows, size_t length, float* out, float beta) {
  if (!kLog && length == 2) return SoftmaxOfPairs(in, rows, out, beta);
  const size_t batch = length <= 512 ? kBatch : 1;
  for (size_t first = 0; first < rows; first += batch, in += batch * length, out += batch * length) {
    const size_t count = Least(batch, rows - first);
    float peaks[kBatch], sums[kBatch];
    (beta < 0 ? Reducer<Smallest, float>::Rows : Reducer<Largest, float>::Rows)(in, count, length, peaks, 1);
    const auto exponent = [&](size_t row, size_t i) TAILOR_LAMBDA {
      return hn::Mul(hn::Sub(LoadAt<float>(in + row * length, i), Splat(peaks[row])), Splat(beta));
    };
    TAILOR_NO_UNROLL
    for (size_t row = 0; row < count; ++row) {
      sums[row] = SumOver<!kLog>(length, out + row * length,
                                 [&](size_t i) TAILOR_LAMBDA { return ExpOfNegative(exponent(row, i)); });
    }
    TAILOR_NO_UNROLL
    for (size_t row = 0; row < count; ++row) {
      const Floats correction = kLog ? Log(Splat(sums[row])) : Splat(1 / sums[row]);
      Sweep(length, out + row * length, [&](size_t i) TAILOR_LAMBDA {
        return kLog ? hn::Sub(exponent(row, i), correction) : hn::Mul(LoadAt<float>(out + row * length, i), correction);
      });
    }
  }
}

void Normalize(const float* in, size_t rows, size_t length, float* out, float least_norm) {
  for (size_t row = 0; row < rows; ++row, in += length, out += length) {
    const float norm = __builtin_sqrtf(SumOver<false>(
        length, nullptr, [&](size_t i) TAILOR_LAMBDA { return hn::Mul(LoadAt<float>(in, i), LoadAt<float>(in, i)); }));
    const Floats scale = Splat(1 / (norm < least_norm ? least_norm : norm));
    Sweep(length, out, [&](size_t i) TAILOR_LAMBDA { return hn::Mul(LoadAt<float>(in, i), scale); });
  }
}

}  // namespace

TAILOR_DEFINE_KERNELS(FloatReduceKernels) = {
    .sum = Reducer<Sum, float>::kReduction,
    .largest = Reducer<Largest, float>::kReduction,
    .smallest = Reducer<Smallest, float>::kReduction,
    .softmax = Softmax<false>,
    .log_softmax = Softmax<true>,
    .normalize = Normalize,
};

}  // namespace tailor::kernels::TAILOR_ISA
