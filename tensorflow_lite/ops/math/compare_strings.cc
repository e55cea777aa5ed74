#include "tensorflow_lite/ops/math/elementwise.h"
#include "tensorflow_lite/steps/strings.h"

namespace tailor::ops {

Status LowerCompareStrings(Lowering& op) {
  Shape shape;
  TAILOR_TRY(BroadcastInputs(op, 2, shape));
  Value *left = op.input(0), *right = op.input(1), *output = op.Output(0, shape, DataType::kBool);
  const bool wants_equal = op.node.op == OpCode::EQUAL;
  op.Emit("compare strings", {left, right}, {output}, [=](Environment&) -> Status {
    Strings lefts, rights;
    TAILOR_TRY(ReadStrings(*left, lefts));
    TAILOR_TRY(ReadStrings(*right, rights));
    const kernels::Broadcast from_left(left->shape, shape), from_right(right->shape, shape);
    for (int64_t i = 0, size = output->size(); i < size; ++i) {
      output->as<bool>()[i] = (lefts[from_left.IndexOf(i)] == rights[from_right.IndexOf(i)]) == wants_equal;
    }
    return {};
  });
  return {};
}

}  // namespace tailor::ops
