// SOFTMAX, LOG_SOFTMAX and L2_NORMALIZATION on floats.
#include "tensorflow_lite/ops/math/float.h"
#include "tensorflow_lite/ops/reduce/rows.h"
#include "tensorflow_lite/steps/reduce/rows.h"

namespace tailor::ops {

Status LowerFloatRows(Lowering& op) {
  TAILOR_TRY(ExpectRows(op));
  Value* input = op.input(0);
  const bool is_half = input->type == DataType::kFloat16;
  if (is_half) {
    Formula widening(input->shape);
    ReadFloat(widening, input);
    input = EmitTemporary(op, std::move(widening));
  }
  Value* output = is_half ? op.program.NewValue(input->type, input->shape) : op.Output(0, input->shape, input->type);
  const auto& kernels = kernels::Get<kernels::FloatReduceKernels>(op.environment.isa);
  if (op.node.op == OpCode::SOFTMAX) {
    op.Emit(std::make_unique<RowStep>("softmax", input, output, kernels.softmax, op.option(SoftmaxOptions::beta)));
  } else if (op.node.op == OpCode::LOG_SOFTMAX) {
    op.Emit(std::make_unique<RowStep>("log softmax", input, output, kernels.log_softmax, 1));
  } else {
    op.Emit(std::make_unique<RowStep>("normalize", input, output, kernels.normalize, 1e-6f));
  }
  if (!is_half) return {};
  Formula narrowing(output->shape);
  narrowing.Read(output);
  return EmitFloatFormula(op, narrowing);
}

}  // namespace tailor::ops
