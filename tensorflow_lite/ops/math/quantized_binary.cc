// Ops on two 8-bit operands that have a kernel of their own.
#include "tensorflow_lite/ops/math/quantized.h"

namespace tailor::ops {

Status LowerByteBinary(Lowering& op) {
  const auto& kernels = kernels::Get<kernels::QuantizedKernels>(op.environment.isa);
  Shape shape;
  TAILOR_TRY(BroadcastInputs(op, 2, shape));
  Value &left = *op.input(0), &right = *op.input(1), output;
  Operation operation = {.type = left.type, .cost = 3, .params = {.a = EncodingOf(left), .b = EncodingOf(right)}};
  if (op.node.op == OpCode::MAXIMUM || op.node.op == OpCode::MINIMUM) {
    operation.kernel = op.node.op == OpCode::MAXIMUM ? kernels.maximum : kernels.minimum;
  } else {
    kernels::MapParams& params = operation.params;
    TAILOR_TRY(ExpectQuantizedOperands(op, 2, output));
    TAILOR_TRY(FusedClamp(ActivationOf(op.node), output, params.clamp));
    params.out = EncodingOf(output);
    params.p = left.scale() / output.scale();
    params.q = left.scale() * right.scale() / output.scale();
    if (op.node.op == OpCode::MUL) {
      operation.kernel = kernels.multiply;
      params.p = params.q;
    } else if (op.node.op == OpCode::PRELU) {
      operation.kernel = kernels.prelu;
    } else {
      operation.kernel = kernels.add;
      params.q = (op.node.op == OpCode::SUB ? -right.scale() : right.scale()) / output.scale();
    }
  }
  Formula formula(shape);
  const int first = formula.Read(&left);
  formula.Apply(std::move(operation), first, formula.Read(&right));
  return EmitFormula(op, formula);
}

}  // namespace tailor::ops
