// Lays out a depthwise step for kernels/depthwise_sliding.h.
#pragma once

#include "tensorflow_lite/kernels/depthwise_sliding.h"
#include "tensorflow_lite/steps/linear.h"

namespace tailor {

class SlidingPlan {
 public:
  // False if there is no kernel for the step.
  bool Choose(const LinearStep& step, kernels::Isa isa, const kernels::ProductLayout& layout);
  Status LayOutColumns(const LinearStep& step, const kernels::ProductLayout& layout);
  Status LoadParameters(const LinearStep& step);
  void Convolve(const std::byte* const* inputs, std::byte* const* outputs, int64_t rows) const;

  bool chosen() const { return job_.columns; }
  int64_t columns() const { return job_.column_count; }

 private:
  // Where a channel's lane is in a per-channel array.
  int32_t Position(int64_t channel) const {
    return channel / 4 % 4 * (job_.pitch / 4) + channel / 16 * 4 + channel % 4;
  }

  kernels::SlidingDepthwiseKernels::Function function_ = nullptr;
  kernels::SlidingDepthwise job_{};
  int activation_offset_ = 0;
  Array<kernels::SlidingColumn> columns_;
  Buffer parameters_;
};

}  // namespace tailor
