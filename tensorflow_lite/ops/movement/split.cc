// Ops that cut a tensor into several along one axis.
#include "tensorflow_lite/ops/common/checks.h"
#include "tensorflow_lite/ops/common/shapes.h"
#include "tensorflow_lite/ops/movement/rules.h"

namespace tailor::ops {
namespace {

// Output i gets lengths[i] positions of the axis; they add up to its length.
void Cut(Lowering& op, Value* input, int axis, const std::vector<int64_t>& lengths, bool keep_axis) {
  int64_t start = 0;
  for (int position = 0; position < op.num_outputs(); ++position) {
    Shape box = input->shape;
    box.Set(axis, lengths[position]);
    Piece piece = Piece::Box(box, input->shape, box);
    piece.SkipSource(axis, start);
    start += lengths[position];
    Rearrangement part;
    part.shape = keep_axis ? box : WithoutAxis(box, axis);
    part.Add(input, std::move(piece));
    op.Bind(position, Rearrange(op, *input, part));
  }
}

}  // namespace

Status LowerSplit(Lowering& op) {
  const int parts = op.option(SplitOptions::num_splits);
  TAILOR_TRY(op.Expect(2, parts));
  int axis;
  TAILOR_TRY(KnownAxis(op, 0, op.input(1)->rank(), axis));
  const int length = op.input(1)->shape[axis];
  TAILOR_REQUIRE(parts > 0 && length % parts == 0, "cannot split a dimension of %d into %d equal parts", length, parts);
  Cut(op, op.input(1), axis, std::vector<int64_t>(parts, length / parts), true);
  return {};
}

Status LowerSplitV(Lowering& op) {
  const int parts = op.option(SplitVOptions::num_splits);
  TAILOR_TRY(op.Expect(3, parts));
  int axis;
  std::vector<int64_t> lengths;
  TAILOR_TRY(KnownList(op, 1, parts, "the list of sizes", lengths));
  TAILOR_TRY(KnownAxis(op, 2, op.input(0)->rank(), axis));
  const int length = op.input(0)->shape[axis];
  int64_t rest = length;
  int64_t* free = nullptr;
  for (int64_t& part : lengths) {
    if (part == -1 && !free) {
      free = &part;
    } else if (rest >= 0) {
      rest = part < 0 ? -1 : rest - part;
    }
  }
  TAILOR_REQUIRE(free ? rest >= 0 : rest == 0, "the sizes must add up to %d, and only one may be -1", length);
  if (free) *free = rest;
  Cut(op, op.input(0), axis, lengths, true);
  return {};
}

Status LowerUnpack(Lowering& op) {
  const int parts = op.option(UnpackOptions::num);
  TAILOR_TRY(op.Expect(1, parts));
  Value* input = op.input(0);
  int axis;
  TAILOR_TRY(ResolveAxis(op.option(UnpackOptions::axis), input->rank(), axis));
  TAILOR_REQUIRE(input->shape[axis] == parts, "cannot unpack a dimension of %d into %d", input->shape[axis], parts);
  Cut(op, input, axis, std::vector<int64_t>(parts, 1), false);
  return {};
}

}  // namespace tailor::ops
