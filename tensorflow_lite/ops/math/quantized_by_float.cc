// Quantized ops on two operands that are computed on the real values.
#include "tensorflow_lite/kernels/elementwise/arithmetic.h"
#include "tensorflow_lite/ops/math/integer.h"
#include "tensorflow_lite/ops/math/quantized.h"

namespace tailor::ops {
namespace {

// Not the vector kernel: 32-bit Arm only approximates that, and the bytes would differ.
float Divide(float a, float b) { return a == 0 ? 0 : a / b; }

}  // namespace

Status LowerQuantizedByFloat(Lowering& op) {
  const auto& kernels = kernels::Get<kernels::ArithmeticKernels>(op.environment.isa);
  Shape shape;
  Value output;
  TAILOR_TRY(BroadcastInputs(op, 2, shape));
  if (!op.input(0)->quantized() && !op.input(1)->quantized()) return LowerInteger(op);
  TAILOR_TRY(ExpectQuantizedOperands(op, 2, output));
  Formula formula(shape);
  const int left = ReadReal(op, formula, op.input(0)), right = ReadReal(op, formula, op.input(1));
  if (IsComparison(op.node.op)) {
    Compare(op.node.op, {kernels.equal, kernels.not_equal, kernels.less, kernels.less_equal}, formula, left, right);
  } else {
    Clamp clamp;
    TAILOR_TRY(FusedClamp(ActivationOf(op.node), output, clamp));
    const auto kernel = op.node.op == OpCode::DIV ? kernels::kPlain<Divide> : kernels.squared_difference;
    formula.Apply(Quantizing(op.environment.isa, op.input(0)->type, 1 / output.scale(), output.zero_point(), clamp),
                  formula.Apply({.kernel = kernel, .cost = 4}, left, right));
  }
  return EmitFormula(op, formula);
}

}  // namespace tailor::ops
