#pragma once

#include "tensorflow_lite/kernels/image/pool_args.h"
#include "tensorflow_lite/plan/step.h"

namespace tailor {

// Combines the pixels of each window of an image. The sizes and pointers in `args` come from the step's values.
class PoolStep final : public Step {
 public:
  static constexpr char kKind[] = "pool";

  PoolStep(const char* name, Value* input, Value* output, kernels::PoolFunction function, const kernels::PoolArgs& args)
      : Step(kKind, {input}, {output}), args(args), function_(function) {
    kernel = name;
  }

  Status Prepare(Program& program) override;
  Status Run(Environment& environment) override;

  kernels::PoolArgs args;

 private:
  const kernels::PoolFunction function_;
};

// Shares the rows of `pooled` among threads.
void RunPool(kernels::PoolFunction function, kernels::PoolArgs& args, const Value& image, const Value& pooled,
             Environment& environment);

}  // namespace tailor
