#pragma once

#include "tensorflow_lite/kernels/reduce/float.h"
#include "tensorflow_lite/plan/program.h"

namespace tailor {

// Computes each row of its float32 output from the same row of its input, as softmax does.
class RowStep final : public Step {
 public:
  static constexpr char kKind[] = "rows";

  RowStep(const char* name, Value* input, Value* output, kernels::RowKernel function, float parameter);

  Status Run(Environment& environment) override;

  const int64_t rows, length;
  const kernels::RowKernel function;
  const float parameter;
};

}  // namespace tailor
