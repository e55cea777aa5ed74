#include "tensorflow_lite/steps/update.h"

#include "tensorflow_lite/ops/common/checks.h"
#include "tensorflow_lite/steps/indices.h"

namespace tailor::ops {

Status LowerDynamicUpdateSlice(Lowering& op) {
  TAILOR_TRY(op.Expect(3, 1));
  Value *whole = op.input(0), *update = op.input(1), *starts = op.input(2);
  TAILOR_TRY(ExpectType(*update, whole->type, "the update"));
  TAILOR_TRY(ExpectIndices(*starts, "the start"));
  TAILOR_REQUIRE(starts->size() == whole->rank(), "the start must have an index for each of %d dimensions",
                 whole->rank());
  bool fits = update->rank() == whole->rank();
  for (int axis = 0; axis < whole->rank(); ++axis) fits &= update->shape[axis] <= whole->shape[axis];
  TAILOR_REQUIRE(fits, "the update, %s, does not fit into %s", update->Describe().c_str(), whole->Describe().c_str());
  op.Emit(NewUpdateStep(whole, update, starts, op.Output(0, whole->shape, whole->type), Overhang::kClamp));
  return {};
}

}  // namespace tailor::ops
