#include "tensorflow_lite/ops/math/float.h"

#include "tensorflow_lite/kernels/float16.h"

namespace tailor::ops {

int ReadFloat(Formula& formula, Value* value) {
  const int term = formula.Read(value);
  if (value->type == DataType::kFloat32) return term;
  return formula.Apply({.kernel = kernels::kPlain<kernels::FromFloat16>, .cost = 20}, term);
}

Status EmitFloatFormula(Lowering& op, Formula& formula) {
  if (op.input(0)->type == DataType::kFloat16 && formula.TypeOf(formula.last()) == DataType::kFloat32) {
    formula.Apply({.kernel = kernels::kPlain<kernels::ToFloat16>, .type = DataType::kFloat16, .cost = 20},
                  formula.last());
  }
  return EmitFormula(op, formula);
}

}  // namespace tailor::ops
