#pragma once

#include "tensorflow_lite/kernels/reduce/reduce.h"
#include "tensorflow_lite/plan/program.h"
#include "tensorflow_lite/steps/reduce/axis.h"

namespace tailor {

// Combines its input along an axis.
class ReduceStep final : public Step {
 public:
  static constexpr char kKind[] = "reduce";

  ReduceStep(Value* input, Value* output, Axis axis, const kernels::Reduction& reduction, float scale);

  Status Run(Environment& environment) override;

  const Axis axis;
  const kernels::Reduction& reduction;
  const float scale;

 private:
  const size_t input_size_, output_size_;  // of an element
};

}  // namespace tailor
