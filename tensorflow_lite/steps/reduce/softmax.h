#pragma once

#include "tensorflow_lite/kernels/reduce/softmax.h"
#include "tensorflow_lite/plan/program.h"
#include "tensorflow_lite/steps/reduce/axis.h"

namespace tailor {

// Softmax or its logarithm, along the last axis unless a rewrite chooses another.
class SoftmaxStep final : public Step {
 public:
  static constexpr char kKind[] = "softmax";

  SoftmaxStep(Value* input, Value* output, const kernels::Softmax& kernels, const kernels::SoftmaxParams& params);

  Status Prepare(Program& program) override;
  Status Run(Environment& environment) override;

  Axis axis;

 private:
  void RunAsPlanes(const std::byte* in, int64_t rows, std::byte* out, std::byte* scratch) const;

  const kernels::Softmax& kernels_;
  const kernels::SoftmaxParams params_;
  const int64_t input_size_, output_size_;  // of an element
  bool as_planes_ = false;
};

}  // namespace tailor
