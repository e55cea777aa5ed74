#include "tensorflow_lite/kernels/depthwise_int16.h"

#include "tensorflow_lite/kernels/intrinsics.h"

namespace tailor::kernels::TAILOR_ISA {
namespace {

void AddColumn(const Int16DepthwiseColumn& arguments) {
  constexpr size_t kRows = Int16DepthwiseColumn::kRows;
  const Int16DepthwiseColumn job = arguments;
  const hn::Rebind<int16_t, hn::ScalableTag<int32_t>> narrow;
  const int16_t* rows[kRows];
  TAILOR_UNROLL for (size_t r = 0; r < kRows; ++r) rows[r] = reinterpret_cast<const int16_t*>(job.rows[r]) + job.offset;
  for (size_t channel = 0; channel < job.pitch; channel += kLanes) {
    Ints weights[kRows];
    TAILOR_UNROLL for (size_t r = 0; r < kRows; ++r) weights[r] = hn::Load(kInt, job.weights + r * job.pitch + channel);
    int32_t* sums = job.sums + channel;
    TAILOR_NO_UNROLL for (size_t pixel = 0, at = channel; pixel < job.pixels; ++pixel, at += job.input_step) {
      Ints sum = hn::Load(kInt, sums);
      TAILOR_UNROLL for (size_t r = 0; r < kRows; ++r) {
        sum = WordDot::Accumulate(sum, hn::PromoteTo(kInt, hn::LoadU(narrow, rows[r] + at)), weights[r]);
      }
      hn::Store(sum, kInt, sums);
      sums += job.pitch;
    }
  }
}

}  // namespace

TAILOR_DEFINE_KERNELS(Int16DepthwiseKernels) = {kLanes, AddColumn};

}  // namespace tailor::kernels::TAILOR_ISA
