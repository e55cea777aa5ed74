#include "tensorflow_lite/steps/reduce/rows.h"

namespace tailor {

RowStep::RowStep(const char* name, Value* input, Value* output, kernels::RowKernel function, float parameter)
    : Step(kKind, {input}, {output}),
      rows(input->shape.Product(0, input->rank() - 1)),
      length(input->shape.back()),
      function(function),
      parameter(parameter) {
  kernel = name;
  reusable_inputs = 1;
}

Status RowStep::Run(Environment& environment) {
  environment.pool.ParallelFor(rows, rows * (2 + length / 8), [&](int64_t begin, int64_t end, int) {
    function(inputs[0]->as<float>() + begin * length, end - begin, length, outputs[0]->as<float>() + begin * length,
             parameter);
  });
  return {};
}

}  // namespace tailor
