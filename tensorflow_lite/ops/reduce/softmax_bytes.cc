#include <cmath>

#include "tensorflow_lite/ops/math/quantized.h"
#include "tensorflow_lite/ops/reduce/rows.h"
#include "tensorflow_lite/steps/reduce/softmax.h"

namespace tailor::ops {

Status LowerByteSoftmax(Lowering& op) {
  Value declared;
  TAILOR_TRY(ExpectRows(op));
  TAILOR_TRY(ExpectQuantizedOperands(op, 1, declared));
  const float beta = op.option(SoftmaxOptions::beta);
  TAILOR_REQUIRE(std::isfinite(beta), "beta must be finite");
  const bool widens = declared.type == DataType::kInt16;
  Value* input = op.input(0);
  Value* output = op.Output(0, input->shape, widens ? declared.type : input->type);
  const auto& softmax = kernels::Get<kernels::ByteSoftmax>(op.environment.isa);
  const kernels::SoftmaxParams params = {beta * input->scale(), input->type == DataType::kInt8, output->scale(),
                                         output->zero_point(), RangeOf(output->type)};
  op.Emit(std::make_unique<SoftmaxStep>(input, output, softmax, params));
  return {};
}

}  // namespace tailor::ops
