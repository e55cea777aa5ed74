#include "tensorflow_lite/kernels/elementwise/arithmetic.h"
#include "tensorflow_lite/ops/math/elementwise.h"
#include "tensorflow_lite/ops/math/lazy.h"

namespace tailor::ops {

Status LowerDequantizeFloat16(Lowering& op) {
  TAILOR_TRY(op.Expect(1, 1));
  Value* input = op.input(0);
  const Operation widen = {kernels::Get<kernels::ArithmeticKernels>(op.environment.isa).from_float16};
  if (input->constant && input->size() > 0) {
    BindLazyFloats(op, [widen, count = input->size()](const std::byte* halves, std::byte* floats) {
      widen.Run(count, halves, floats);
    });
    return {};
  }
  Formula formula(input->shape);
  formula.Apply(widen, formula.Read(input));
  return EmitFormula(op, formula);
}

}  // namespace tailor::ops
