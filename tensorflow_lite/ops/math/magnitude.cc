#include "tensorflow_lite/kernels/elementwise/complex.h"
#include "tensorflow_lite/ops/math/elementwise.h"

namespace tailor::ops {

Status LowerMagnitude(Lowering& op) {
  TAILOR_TRY(op.Expect(1, 1));
  Formula formula(op.input(0)->shape);
  formula.Apply({.kernel = kernels::Get<kernels::ComplexKernels>(op.environment.isa).magnitude, .cost = 8},
                formula.Read(op.input(0)));
  return EmitFormula(op, formula);
}

}  // namespace tailor::ops
