#include "tensorflow_lite/ops/math/float.h"

#include "tensorflow_lite/kernels/float16.h"

namespace tailor::ops {

using kernels::kPlain;

int ReadFloat(Formula& formula, Value* value) {
  const int term = formula.Read(value);
  if (value->type == DataType::kFloat32) return term;
  const bool is_ieee = value->type == DataType::kFloat16;
  return formula.Apply({.kernel = is_ieee ? kPlain<kernels::FromFloat16> : kPlain<kernels::FromBFloat16>, .cost = 20},
                       term);
}

Status EmitFloatFormula(Lowering& op, Formula& formula) {
  const DataType type = op.input(0)->type;
  if (IsHalf(type) && formula.TypeOf(formula.last()) == DataType::kFloat32) {
    const auto round = type == DataType::kFloat16 ? kPlain<kernels::ToFloat16> : kPlain<kernels::ToBFloat16>;
    formula.Apply({.kernel = round, .type = type, .cost = 20}, formula.last());
  }
  return EmitFormula(op, formula);
}

}  // namespace tailor::ops
