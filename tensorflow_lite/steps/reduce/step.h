#pragma once

#include "tensorflow_lite/kernels/reduce/reduce.h"
#include "tensorflow_lite/plan/program.h"

namespace tailor {

// A tensor seen as [outer, length, inner], for work along its middle axis.
struct Axis {
  static Axis Of(const Shape& shape, int axis) {
    return {shape.Product(0, axis), shape[axis], shape.Product(axis + 1, shape.rank())};
  }

  int64_t outer = 1, length = 1, inner = 1;
};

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
