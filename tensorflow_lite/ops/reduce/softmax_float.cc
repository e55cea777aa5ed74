// SOFTMAX and LOG_SOFTMAX on floats.
#include "tensorflow_lite/ops/math/float.h"
#include "tensorflow_lite/ops/reduce/rows.h"
#include "tensorflow_lite/steps/reduce/softmax.h"

namespace tailor::ops {
namespace {

Status Lower(Lowering& op, const kernels::Softmax& softmax, float beta) {
  TAILOR_TRY(ExpectRows(op));
  Value* input = op.input(0);
  const bool is_half = input->type == DataType::kFloat16;
  if (is_half) {
    Formula widening(input->shape);
    ReadFloat(widening, input);
    input = EmitTemporary(op, std::move(widening));
  }
  Value* output = is_half ? op.program.NewValue(input->type, input->shape) : op.Output(0, input->shape, input->type);
  op.Emit(std::make_unique<SoftmaxStep>(input, output, softmax, kernels::SoftmaxParams{beta}));
  if (!is_half) return {};
  Formula narrowing(output->shape);
  narrowing.Read(output);
  return EmitFloatFormula(op, narrowing);
}

}  // namespace

Status LowerFloatSoftmax(Lowering& op) {
  return Lower(op, kernels::Get<kernels::FloatSoftmax>(op.environment.isa), op.option(SoftmaxOptions::beta));
}

Status LowerFloatLogSoftmax(Lowering& op) {
  return Lower(op, kernels::Get<kernels::FloatLogSoftmax>(op.environment.isa), 1);
}

}  // namespace tailor::ops
