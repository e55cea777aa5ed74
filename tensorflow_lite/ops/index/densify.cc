#include "tensorflow_lite/ops/common/sparse.h"

namespace tailor::ops {

Status LowerDensify(Lowering& op) {
  TAILOR_TRY(op.Expect(1, 1));
  Value* dense;
  TAILOR_TRY(DenseInput(op, 0, dense));
  op.Bind(0, dense);
  return {};
}

}  // namespace tailor::ops
