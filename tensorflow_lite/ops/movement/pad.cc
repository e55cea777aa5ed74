// Ops that add elements around or between those of a tensor.
#include "tensorflow_lite/core/arithmetic.h"
#include "tensorflow_lite/ops/common/checks.h"
#include "tensorflow_lite/ops/common/shapes.h"
#include "tensorflow_lite/ops/movement/rules.h"

namespace tailor::ops {
namespace {

Status KnownAmounts(Lowering& op, std::vector<int64_t>& amounts) {
  return KnownList(op, 1, 2 * op.input(0)->rank(), "the table of paddings", amounts);
}

Status ExpectFiller(const Value& filler) {
  TAILOR_REQUIRE(filler.size() == 1, "the padding value must be a scalar, but is %s", filler.Describe().c_str());
  return {};
}

Status PadRule(Lowering& op, Rearrangement& result) {
  TAILOR_TRY(op.Expect(2, 1, 1));
  std::vector<int64_t> amounts;
  TAILOR_TRY(KnownAmounts(op, amounts));
  const Value output(op.input(0)->type, {}, &op.declared_output(0).quantization);
  Value* filler = op.input(2) ? op.input(2) : ZeroOf(op.program, output);
  TAILOR_TRY(ExpectFiller(*filler));
  return Surround(op.input(0), filler, amounts.data(), result);
}

// Adds `piece` and its mirror images along the axes from `axis` on. `edge` is 1 if they leave out the outermost
// element.
void AddReflections(Value* input, Piece piece, int axis, const int64_t* amounts, int edge, Rearrangement& result) {
  for (; axis < input->rank(); ++axis) {
    const int64_t length = input->shape[axis], before = amounts[2 * axis];
    for (int side = 0; side < 2; ++side) {
      if (amounts[2 * axis + side] == 0) continue;
      Piece image = piece;
      image.SkipSource(axis, side ? length - 1 - edge : before - 1 + edge);
      image.SkipTarget(axis, side ? before + length : 0);
      image.axes[axis].count = amounts[2 * axis + side];
      image.axes[axis].from *= -1;
      AddReflections(input, std::move(image), axis + 1, amounts, edge, result);
    }
    piece.SkipTarget(axis, before);
  }
  result.Add(input, std::move(piece));
}

Status MirrorPadRule(Lowering& op, Rearrangement& result) {
  TAILOR_TRY(op.Expect(2, 1));
  const Shape& source = op.input(0)->shape;
  const int mode = op.option(MirrorPadOptions::mode);
  TAILOR_REQUIRE(mode == 0 || mode == 1, "mirror mode %d is unknown", mode);
  const int edge = mode == 0;
  std::vector<int64_t> amounts;
  TAILOR_TRY(KnownAmounts(op, amounts));
  for (int axis = 0; axis < source.rank(); ++axis) {
    for (int64_t amount : {amounts[2 * axis], amounts[2 * axis + 1]}) {
      TAILOR_REQUIRE(amount >= 0 && amount <= Most(source[axis] - edge, 0),
                     "cannot mirror %lld elements of axis %d of %s", static_cast<long long>(amount), axis,
                     source.ToString().c_str());
    }
    result.shape.Append(amounts[2 * axis] + source[axis] + amounts[2 * axis + 1]);
  }
  TAILOR_TRY(CheckSize(op.input(0)->type, result.shape));
  AddReflections(op.input(0), Piece::Box(source, source, result.shape), 0, amounts.data(), edge, result);
  return {};
}

Status DilateRule(Lowering& op, Rearrangement& result) {
  TAILOR_TRY(op.Expect(3, 1));
  const Shape& source = op.input(0)->shape;
  std::vector<int64_t> dilations;
  TAILOR_TRY(KnownList(op, 1, source.rank(), "the list of dilations", dilations));
  TAILOR_TRY(ExpectFiller(*op.input(2)));
  for (int axis = 0; axis < source.rank(); ++axis) {
    TAILOR_REQUIRE(dilations[axis] > 0 && dilations[axis] <= INT32_MAX, "axis %d has an impossible dilation", axis);
    if (source[axis] <= 1) dilations[axis] = 1;
    result.shape.Append((source[axis] - 1) * dilations[axis] + 1);
  }
  TAILOR_TRY(CheckSize(op.input(0)->type, result.shape));
  if (source.size() == 0) return {};
  // Each axis in turn gives up its gaps, which leaves the grid that the input goes on.
  Piece rest = Piece::Box(result.shape, {}, result.shape);
  Piece grid = Piece::Box(source, source, result.shape);
  for (int axis = 0; axis < source.rank(); ++axis) {
    const int64_t step = rest.axes[axis].to;
    grid.axes[axis].to *= dilations[axis];
    rest.axes[axis] = {source[axis], 0, grid.axes[axis].to};
    Piece gaps = rest;
    gaps.to = step;
    --gaps.axes[axis].count;
    gaps.axes.push_back({dilations[axis] - 1, 0, step});
    result.Add(op.input(2), std::move(gaps));
  }
  result.Add(op.input(0), std::move(grid));
  return {};
}

}  // namespace

Status LowerDilate(Lowering& op) { return LowerRule(op, DilateRule); }
Status LowerMirrorPad(Lowering& op) { return LowerRule(op, MirrorPadRule); }
Status LowerPad(Lowering& op) { return LowerRule(op, PadRule); }

}  // namespace tailor::ops
