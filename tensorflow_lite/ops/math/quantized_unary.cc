// Every function of one 8-bit value is a table.
#include <array>
#include <cmath>

#include "tensorflow_lite/ops/math/quantized.h"
#include "tensorflow_lite/ops/math/real_function.h"
#include "tensorflow_lite/steps/elementwise/table.h"

namespace tailor::ops {

Status LowerByteUnary(Lowering& op) {
  Value output;
  TAILOR_TRY(op.Expect(1, 1));
  TAILOR_TRY(ExpectQuantizedOperands(op, 1, output));
  Value* input = op.input(0);
  const kernels::Isa isa = op.environment.isa;

  std::array<float, 256> reals;
  Clamp bounds;
  const bool is_linear = IsRelu(op.node.op, bounds) || op.node.op == OpCode::LEAKY_RELU;
  const float slope = op.node.op == OpCode::LEAKY_RELU ? op.option(LeakyReluOptions::alpha) : 1;
  const RealFunction function = FunctionOf(op.node);
  Dequantizing(isa, input->type, input->scale(), input->zero_point()).Run(256, kEveryByte.data(), reals.data());
  for (float& real : reals) {
    if (is_linear) {
      real = real < bounds.min ? bounds.min : real > bounds.max ? bounds.max : real < 0 ? real * slope : real;
    } else {
      real = static_cast<float>(function(real));
      // LiteRT rounds this one down.
      if (op.node.op == OpCode::SQRT) real = std::trunc(real / output.scale()) * output.scale();
    }
  }
  ByteTable table;
  Quantizing(isa, input->type, 1 / output.scale(), output.zero_point()).Run(256, reals.data(), table.data());

  Formula formula(input->shape);
  formula.Apply(LookingUp(isa, table, input->type), formula.Read(input));
  return EmitFormula(op, formula);
}

}  // namespace tailor::ops
