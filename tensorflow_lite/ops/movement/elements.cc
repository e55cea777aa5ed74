// The rules applied one element at a time, for strings and for integers narrower than a byte.
#include "tensorflow_lite/ops/common/by_element.h"
#include "tensorflow_lite/ops/movement/rules.h"

namespace tailor::ops {
namespace {

void MovePiece(const Piece& piece, size_t axis, int64_t from, int64_t to, ElementMover& mover) {
  if (axis == piece.axes.size()) return mover.Move(from, to);
  const kernels::CopyAxis& loop = piece.axes[axis];
  for (int64_t i = 0; i < loop.count; ++i) MovePiece(piece, axis + 1, from + i * loop.from, to + i * loop.to, mover);
}

Status LowerByElement(Lowering& op, Rule rule, int data_input = 0) {
  Rearrangement result;
  TAILOR_TRY(rule(op, result));
  return EmitByElement(op, op.input(data_input)->type, result.shape, result.sources,
                       [=](ElementMover& mover) -> Status {
                         for (size_t i = 0; i < result.pieces.size(); ++i) {
                           TAILOR_TRY(mover.ReadFrom(*result.sources[i]));
                           MovePiece(result.pieces[i], 0, result.pieces[i].from, result.pieces[i].to, mover);
                         }
                         return {};
                       });
}

}  // namespace

Status LowerConcatenationByElement(Lowering& op) { return LowerByElement(op, ConcatenationRule); }
Status LowerExpandDimsByElement(Lowering& op) { return LowerByElement(op, ExpandDimsRule); }
Status LowerFillByElement(Lowering& op) { return LowerByElement(op, FillRule, 1); }
Status LowerReshapeByElement(Lowering& op) { return LowerByElement(op, ReshapeRule); }
Status LowerSliceByElement(Lowering& op) { return LowerByElement(op, SliceRule); }
Status LowerSqueezeByElement(Lowering& op) { return LowerByElement(op, SqueezeRule); }
Status LowerStridedSliceByElement(Lowering& op) { return LowerByElement(op, StridedSliceRule); }
Status LowerTileByElement(Lowering& op) { return LowerByElement(op, TileRule); }
Status LowerTransposeByElement(Lowering& op) { return LowerByElement(op, TransposeRule); }

}  // namespace tailor::ops
