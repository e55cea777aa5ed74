#include "tensorflow_lite/kernels/transpose.h"

#include "tensorflow_lite/ops/common/checks.h"
#include "tensorflow_lite/ops/common/shapes.h"
#include "tensorflow_lite/ops/movement/rules.h"

namespace tailor::ops {

Status TransposeRule(Lowering& op, Rearrangement& result) {
  TAILOR_TRY(op.Expect(2, 1));
  const Shape& source = op.input(0)->shape;
  std::vector<int64_t> given;
  TAILOR_TRY(KnownList(op, 1, source.rank(), "the permutation", given));
  int order[kMaxRank];
  uint32_t seen = 0;
  for (int axis = 0; axis < source.rank(); ++axis) {
    TAILOR_TRY(ResolveAxis(given[axis], source.rank(), order[axis]));
    TAILOR_REQUIRE(!(seen >> order[axis] & 1), "the permutation has axis %d twice", order[axis]);
    seen |= 1u << order[axis];
    result.shape.Append(source[order[axis]]);
  }
  result.Add(op.input(0), Piece::Permutation(source, order));
  result.transposes = &kernels::Get<kernels::TransposeKernels>(op.environment.isa);
  return {};
}

Status LowerTranspose(Lowering& op) { return LowerRule(op, TransposeRule); }

}  // namespace tailor::ops
