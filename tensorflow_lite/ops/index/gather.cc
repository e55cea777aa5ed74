#include "tensorflow_lite/ops/index/gather.h"

#include "tensorflow_lite/ops/common/checks.h"
#include "tensorflow_lite/ops/common/shapes.h"
#include "tensorflow_lite/ops/movement/rules.h"
#include "tensorflow_lite/steps/indices.h"

namespace tailor::ops {
namespace {

// Constant indices that are evenly spaced along each of their axes, as frames of a signal are, make a strided copy.
bool FindPiece(const Gather& gather, Piece& piece) {
  const Value& indices = *gather.indices;
  const int64_t length = gather.bounds[0];
  for (int64_t i = 0; i < gather.count; ++i) {
    if (IndexAt(indices, i) < 0 || IndexAt(indices, i) >= length) return false;
  }
  piece = {IndexAt(indices, 0) * gather.row, 0, {{gather.row, 1, 1}}};
  int64_t period = 1;
  for (int axis = indices.rank() - 1; axis >= 0; period *= indices.shape[axis--]) {
    if (indices.shape[axis] == 1) continue;
    const int64_t step = IndexAt(indices, period) - IndexAt(indices, 0);
    for (int64_t i = period; i < period * indices.shape[axis]; ++i) {
      if (IndexAt(indices, i) - IndexAt(indices, i - period) != step) return false;
    }
    piece.axes.push_back({indices.shape[axis], step * gather.row, period * gather.row});
  }
  piece.axes.push_back({gather.outer, length * gather.row, gather.count * gather.row});
  return true;
}

}  // namespace

Status DescribeGather(Lowering& op, Gather& gather, Shape& shape) {
  TAILOR_TRY(op.Expect(2, 1));
  const Shape &source = op.input(0)->shape, &indices = op.input(1)->shape;
  int axis;
  TAILOR_TRY(ResolveAxis(op.option(GatherOptions::axis), source.rank(), axis));
  int batch_axes = op.option(GatherOptions::batch_dims);
  if (batch_axes < 0) batch_axes += indices.rank();
  bool fits = batch_axes >= 0 && batch_axes <= axis && batch_axes <= indices.rank();
  for (int batch_axis = 0; fits && batch_axis < batch_axes; ++batch_axis)
    fits = source[batch_axis] == indices[batch_axis];
  TAILOR_REQUIRE(fits, "the input and the indices do not share %d batch dimensions before axis %d", batch_axes, axis);
  AppendAxes(shape, source, 0, axis);
  AppendAxes(shape, indices, batch_axes, indices.rank());
  AppendAxes(shape, source, axis + 1, source.rank());
  gather = {op.input(0),
            op.input(1),
            {source[axis]},
            source.Product(0, batch_axes),
            source.Product(batch_axes, axis),
            indices.Product(batch_axes, indices.rank()),
            source.Product(axis + 1, source.rank())};
  return ExpectIndices(*gather.indices, "the indices");
}

Status DescribeGatherNd(Lowering& op, Gather& gather, Shape& shape) {
  TAILOR_TRY(op.Expect(2, 1));
  const Shape &source = op.input(0)->shape, &indices = op.input(1)->shape;
  TAILOR_REQUIRE(indices.rank() > 0 && indices.back() <= source.rank(),
                 "the last dimension of the indices must be at most the input's rank, %d", source.rank());
  AppendAxes(shape, indices, 0, indices.rank() - 1);
  gather = {op.input(0), op.input(1), {}, 1, 1, shape.size(), source.Product(indices.back(), source.rank())};
  AppendAxes(gather.bounds, source, 0, indices.back());
  AppendAxes(shape, source, indices.back(), source.rank());
  return ExpectIndices(*gather.indices, "the indices");
}

Status DescribeEmbeddingLookup(Lowering& op, Gather& gather, Shape& shape) {
  TAILOR_TRY(op.Expect(2, 1));
  TAILOR_TRY(ExpectRank(*op.input(0), 1, "the indices"));
  const Shape& table = op.input(1)->shape;
  TAILOR_REQUIRE(table.rank() >= 2, "the table must have at least two dimensions");
  shape = table;
  shape.Set(0, op.input(0)->size());
  gather = {op.input(1), op.input(0), {table[0]}, 1, 1, shape[0], table.Product(1, table.rank())};
  return ExpectIndices(*gather.indices, "the indices");
}

Status LowerGatherRule(Lowering& op, GatherRule rule) {
  Gather gather;
  Rearrangement result;
  TAILOR_TRY(rule(op, gather, result.shape));
  TAILOR_TRY(CheckSize(gather.source->type, result.shape));
  if (gather.indices->constant && gather.batches == 1 && gather.bounds.rank() == 1 && result.shape.size() > 0) {
    TAILOR_TRY(gather.indices->Load());
    if (Piece piece; FindPiece(gather, piece)) {
      result.Add(gather.source, std::move(piece));
      op.Bind(0, Rearrange(op, *gather.source, result));
      return {};
    }
  }
  op.Emit(NewGatherStep(gather, op.Output(0, result.shape, gather.source->type)));
  return {};
}

Status LowerEmbeddingLookup(Lowering& op) { return LowerGatherRule(op, DescribeEmbeddingLookup); }
Status LowerGather(Lowering& op) { return LowerGatherRule(op, DescribeGather); }
Status LowerGatherNd(Lowering& op) { return LowerGatherRule(op, DescribeGatherNd); }

}  // namespace tailor::ops
