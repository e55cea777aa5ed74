// L2_NORMALIZATION on floats.
#include "tensorflow_lite/kernels/reduce/float.h"
#include "tensorflow_lite/ops/reduce/rows.h"

namespace tailor::ops {

Status LowerFloatL2Normalization(Lowering& op) {
  TAILOR_TRY(ExpectRows(op));
  EmitRows<float, float>(op, "normalize", DataType::kFloat32, 1,
                         kernels::Get<kernels::FloatReduceKernels>(op.environment.isa).normalize);
  return {};
}

}  // namespace tailor::ops
