// Ops that repeat elements.
#include "tensorflow_lite/core/arithmetic.h"
#include "tensorflow_lite/ops/common/checks.h"
#include "tensorflow_lite/ops/common/shapes.h"
#include "tensorflow_lite/ops/movement/rules.h"

namespace tailor::ops {
namespace {

Status ZerosLikeRule(Lowering& op, Rearrangement& result) {
  TAILOR_TRY(op.Expect(1, 1));
  result.shape = op.input(0)->shape;
  result.Add(ZeroOf(op.program, *op.input(0)), Piece::Box(result.shape, {}, result.shape));
  return {};
}

Status BroadcastToRule(Lowering& op, Rearrangement& result) {
  TAILOR_TRY(op.Expect(2, 1));
  TAILOR_TRY(KnownShape(op, 1, result.shape));
  Shape source = op.input(0)->shape;
  while (source.rank() < result.shape.rank()) source = WithAxis(source, 0, 1);
  bool fits = source.rank() == result.shape.rank();
  Piece piece = Piece::Box(result.shape, source, result.shape);
  for (int axis = 0; axis < result.shape.rank(); ++axis) {
    fits &= source[axis] == 1 || source[axis] == result.shape[axis];
    if (source[axis] == 1) piece.axes[axis].from = 0;
  }
  TAILOR_REQUIRE(fits, "cannot broadcast %s to %s", op.input(0)->Describe().c_str(), result.shape.ToString().c_str());
  result.Add(op.input(0), std::move(piece));
  return {};
}

}  // namespace

Status FillRule(Lowering& op, Rearrangement& result) {
  TAILOR_TRY(op.Expect(2, 1));
  TAILOR_TRY(KnownShape(op, 0, result.shape));
  TAILOR_REQUIRE(op.input(1)->size() == 1, "the value must be a scalar, but is %s", op.input(1)->Describe().c_str());
  result.Add(op.input(1), Piece::Box(result.shape, {}, result.shape));
  return {};
}

Status TileRule(Lowering& op, Rearrangement& result) {
  TAILOR_TRY(op.Expect(2, 1));
  const Shape& source = op.input(0)->shape;
  std::vector<int64_t> multiples;
  TAILOR_TRY(KnownList(op, 1, source.rank(), "the list of multiples", multiples));
  for (int axis = 0; axis < source.rank(); ++axis) {
    TAILOR_REQUIRE(multiples[axis] >= 0, "axis %d has a negative multiple", axis);
    result.shape.Append(SaturatingProduct(source[axis], multiples[axis]));
  }
  TAILOR_TRY(CheckSize(op.input(0)->type, result.shape));
  if (result.shape.size() == 0) return {};
  Piece piece = Piece::Box(source, source, result.shape);
  for (int axis = 0; axis < source.rank(); ++axis) {
    piece.axes.push_back({multiples[axis], 0, source[axis] * piece.axes[axis].to});
  }
  result.Add(op.input(0), std::move(piece));
  return {};
}

Status LowerBroadcastTo(Lowering& op) { return LowerRule(op, BroadcastToRule); }
Status LowerFill(Lowering& op) { return LowerRule(op, FillRule); }
Status LowerTile(Lowering& op) { return LowerRule(op, TileRule); }
Status LowerZerosLike(Lowering& op) { return LowerRule(op, ZerosLikeRule); }

}  // namespace tailor::ops
