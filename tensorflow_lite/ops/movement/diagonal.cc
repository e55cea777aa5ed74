// Ops that write the diagonals of matrices.
#include "tensorflow_lite/core/arithmetic.h"
#include "tensorflow_lite/ops/common/shapes.h"
#include "tensorflow_lite/ops/movement/rules.h"

namespace tailor::ops {
namespace {

// The other elements come from the same places in `rest`, or are its one element if `rest_stride` is 0.
void SetDiagonals(Value* diagonals, Value* rest, int64_t rest_stride, Rearrangement& result) {
  if (result.shape.size() == 0) return;
  const int64_t columns = result.shape.back(), area = result.shape[result.shape.rank() - 2] * columns;
  const int64_t length = diagonals->shape.back(), matrices = result.shape.size() / area, step = columns + 1;
  const int64_t tail = (length - 1) * step + 1;
  const auto alike = [&](int64_t count, int64_t stride) {
    return kernels::CopyAxis{count, stride * rest_stride, stride};
  };
  result.Add(diagonals, {0, 0, {{matrices, length, area}, {length, 1, step}}});
  result.Add(rest, {rest_stride, 1, {alike(matrices, area), alike(length - 1, step), alike(columns, 1)}});
  result.Add(rest, {tail * rest_stride, tail, {alike(matrices, area), alike(area - tail, 1)}});
}

Status MatrixDiagRule(Lowering& op, Rearrangement& result) {
  TAILOR_TRY(op.Expect(1, 1));
  Value* diagonals = op.input(0);
  TAILOR_REQUIRE(diagonals->rank() > 0, "the input must have at least one dimension");
  result.shape = WithAxis(diagonals->shape, diagonals->rank(), diagonals->shape.back());
  TAILOR_TRY(CheckSize(diagonals->type, result.shape));
  SetDiagonals(diagonals, ZeroOf(op.program, Value(diagonals->type, {})), 0, result);  // as LiteRT: not the zero point
  return {};
}

Status MatrixSetDiagRule(Lowering& op, Rearrangement& result) {
  TAILOR_TRY(op.Expect(2, 1));
  result.shape = op.input(0)->shape;
  const int rank = result.shape.rank();
  TAILOR_REQUIRE(rank >= 2, "the input must have at least two dimensions");
  Shape expected = WithoutAxis(result.shape, rank - 1);
  expected.Set(rank - 2, Least(expected.back(), result.shape.back()));
  TAILOR_REQUIRE(op.input(1)->shape == expected, "the diagonals must have the shape %s", expected.ToString().c_str());
  SetDiagonals(op.input(1), op.input(0), 1, result);
  return {};
}

}  // namespace

Status LowerMatrixDiag(Lowering& op) { return LowerRule(op, MatrixDiagRule); }
Status LowerMatrixSetDiag(Lowering& op) { return LowerRule(op, MatrixSetDiagRule); }

}  // namespace tailor::ops
