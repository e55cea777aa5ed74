// The three passes of a softmax, written once. A policy, made from the parameters, has
//   - Load: elements as floats, negated if beta is negative;
//   - Exponentiate: the exponential of an element's distance from the peak, and what to keep in its place;
//   - Correction: a function of the sum, and Write: stores the outputs for some kept elements and that;
//   - kSummedLanes: how many partial sums a row has. With the widest vector's count, every set adds in one order.
#pragma once

#include "tensorflow_lite/kernels/elementwise/sweep.h"
#include "tensorflow_lite/kernels/reduce/softmax.h"

namespace tailor::kernels::TAILOR_ISA {
namespace {

template <class D>
HWY_INLINE float SumByHalves(D d, hn::Vec<D> vector) {
  if constexpr (hn::MaxLanes(D()) == 1) {
    return hn::GetLane(vector);
  } else {
    const hn::Half<D> half;
    return SumByHalves(half, hn::Add(hn::LowerHalf(half, vector), hn::UpperHalf(half, vector)));
  }
}

// Short rows go through each pass together, so that the processor works on one while it waits for another's result.
template <class Policy>
void SoftmaxOfRows(const void* source, size_t rows, size_t length, void* target, const SoftmaxParams& params,
                   float* scratch) {
  constexpr size_t kBatch = 16, kSums = Policy::kSummedLanes / kLanes;
  const Policy policy(params);
  const auto* in = static_cast<const typename Policy::In*>(source);
  auto* out = static_cast<std::byte*>(target);
  const size_t pitch = RoundUp(length, Policy::kSummedLanes), whole = length / kLanes * kLanes;
  const size_t batch = rows == 1 ? 1 : Least(kBatch, Most(4096 / pitch, 1));
  const Floats nothing = hn::Neg(hn::Inf(kFloat));
  for (size_t count; rows; rows -= count) {
    count = Least(batch, rows);
    HWY_ALIGN float of_row[kBatch] = {};  // the peak, then the sum, then the correction
    TAILOR_NO_UNROLL for (size_t row = 0; row < count; ++row, in += length) {
      float* const kept = scratch + row * pitch;
      Floats peak = hn::IfThenElse(hn::FirstN(kFloat, length - whole), policy.Load(in + whole), nothing);
      TAILOR_NO_UNROLL for (size_t i = whole; i < pitch; i += kLanes)
          hn::Store(i == whole ? peak : nothing, kFloat, kept + i);
      TAILOR_NO_UNROLL for (size_t i = 0; i < whole; i += kLanes) {
        const Floats x = policy.Load(in + i);
        hn::Store(x, kFloat, kept + i);
        peak = hn::Max(peak, x);
      }
      of_row[row] = hn::ReduceMax(kFloat, peak);
    }
    TAILOR_NO_UNROLL for (size_t row = 0; row < count; ++row) {
      const Floats peak = hn::Set(kFloat, of_row[row]);
      Floats sums[kSums];
      TAILOR_UNROLL for (Floats& sum : sums) sum = hn::Zero(kFloat);
      TAILOR_NO_UNROLL for (float* kept = scratch + row * pitch; kept != scratch + (row + 1) * pitch; kept += kLanes) {
        const Floats sum = hn::Add(sums[0], policy.Exponentiate(kept, peak));
        TAILOR_UNROLL for (size_t k = 1; k < kSums; ++k) sums[k - 1] = sums[k];
        sums[kSums - 1] = sum;
      }
      TAILOR_UNROLL for (size_t half = kSums / 2; half; half /= 2) {
        TAILOR_UNROLL for (size_t k = 0; k < half; ++k) sums[k] = hn::Add(sums[k], sums[k + half]);
      }
      of_row[row] = SumByHalves(kFloat, sums[0]);
    }
    TAILOR_NO_UNROLL for (size_t row = 0; row < count; row += kLanes) {
      hn::Store(policy.Correction(hn::Load(kFloat, of_row + row)), kFloat, of_row + row);
    }
    TAILOR_NO_UNROLL for (size_t row = 0; row < count; ++row, out += length * policy.output_size) {
      policy.Write(scratch + row * pitch, length, hn::Set(kFloat, of_row[row]), out);
    }
  }
}

template <class Policy>
void SoftmaxOfColumns(const void* source, size_t length, size_t stride, size_t width, void* target,
                      const SoftmaxParams& params, float* scratch) {
  const Policy policy(params);
  float* const end = scratch + length * kLanes;
  for (size_t column = 0; column < width; column += kLanes) {
    const auto* in = static_cast<const typename Policy::In*>(source) + column;
    auto* out = static_cast<std::byte*>(target) + column * policy.output_size;
    Floats peak = hn::Neg(hn::Inf(kFloat)), sum = hn::Zero(kFloat);
    TAILOR_NO_UNROLL for (float* kept = scratch; kept != end; kept += kLanes, in += stride) {
      const Floats x = policy.Load(in);
      hn::Store(x, kFloat, kept);
      peak = hn::Max(peak, x);
    }
    TAILOR_NO_UNROLL for (float* kept = scratch; kept != end; kept += kLanes) {
      sum = hn::Add(sum, policy.Exponentiate(kept, peak));
    }
    const Floats correction = policy.Correction(sum);
    const size_t count = Least(kLanes, width - column);
    TAILOR_NO_UNROLL for (float* kept = scratch; kept != end; kept += kLanes, out += stride * policy.output_size) {
      // A constant count drops the branches. Bytes have only short columns, where that is not worth the code.
      const bool whole = sizeof(*in) > 1 && count == kLanes;
      whole ? policy.Write(kept, kLanes, correction, out) : policy.Write(kept, count, correction, out);
    }
  }
}

}  // namespace
}  // namespace tailor::kernels::TAILOR_ISA
