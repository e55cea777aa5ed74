// Gathers one element at a time, for strings and for integers narrower than a byte.
#include "tensorflow_lite/ops/common/by_element.h"
#include "tensorflow_lite/ops/index/gather.h"
#include "tensorflow_lite/steps/indices.h"

namespace tailor::ops {
namespace {

Status MoveRows(const Gather& gather, ElementMover& mover) {
  TAILOR_TRY(mover.ReadFrom(*gather.source));
  int64_t to = 0;
  for (int64_t table = 0; table < gather.batches * gather.outer; ++table) {
    for (int64_t i = 0; i < gather.count; ++i) {
      int64_t position;
      TAILOR_TRY(Locate(*gather.indices, gather.bounds, table / gather.outer * gather.count + i, 1, &position));
      const int64_t from = (table * gather.bounds.size() + position) * gather.row;
      for (int64_t element = 0; element < gather.row; ++element) mover.Move(from + element, to++);
    }
  }
  return {};
}

Status LowerByElement(Lowering& op, GatherRule rule) {
  Gather gather;
  Shape shape;
  TAILOR_TRY(rule(op, gather, shape));
  return EmitByElement(op, gather.source->type, shape, {gather.source, gather.indices},
                       [=](ElementMover& mover) { return MoveRows(gather, mover); });
}

}  // namespace

Status LowerGatherByElement(Lowering& op) { return LowerByElement(op, DescribeGather); }
Status LowerGatherNdByElement(Lowering& op) { return LowerByElement(op, DescribeGatherNd); }

}  // namespace tailor::ops
