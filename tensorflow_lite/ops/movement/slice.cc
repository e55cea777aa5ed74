// Ops that take evenly spaced elements along each axis.
#include <bit>

#include "tensorflow_lite/core/arithmetic.h"
#include "tensorflow_lite/ops/common/checks.h"
#include "tensorflow_lite/ops/common/shapes.h"
#include "tensorflow_lite/ops/movement/rules.h"
#include "tensorflow_lite/steps/indices.h"

namespace tailor::ops {
namespace {

// What is taken from each axis of the input.
struct Selection {
  void Take(int64_t start, int64_t count, int64_t stride) {
    starts[box.rank()] = count > 0 ? start : 0;
    strides[box.rank()] = count > 1 ? stride : 1;
    box.Append(count);
  }

  Piece From(const Shape& source) const {
    Piece piece = Piece::Box(box, source, box);
    for (int axis = 0; axis < box.rank(); ++axis) {
      piece.SkipSource(axis, starts[axis]);
      piece.axes[axis].from *= strides[axis];
    }
    return piece;
  }

  Shape box;
  int64_t starts[kMaxRank], strides[kMaxRank];
};

int64_t Clamped(int64_t value, int64_t low, int64_t high) { return Most(low, Least(value, high)); }

// Past this, all positions and strides act alike, and sums of them cannot overflow.
int64_t Bounded(int64_t value) { return Clamped(value, -(int64_t{1} << 40), int64_t{1} << 40); }

Status OutsideAxis(int64_t begin, int64_t size, int axis, const Shape& shape) {
  return Error("%lld elements from position %lld do not fit axis %d of %s", static_cast<long long>(size),
               static_cast<long long>(begin), axis, shape.ToString().c_str());
}

Status ReverseRule(Lowering& op, Rearrangement& result) {
  TAILOR_TRY(op.Expect(2, 1));
  result.shape = op.input(0)->shape;
  TAILOR_REQUIRE(op.input(1)->size() <= kMaxRank, "it names more than %d axes", kMaxRank);
  std::vector<int64_t> axes;
  TAILOR_TRY(op.KnownIntegers(1, axes));
  Piece piece = Piece::Box(result.shape, result.shape, result.shape);
  for (int64_t given : axes) {
    int axis;
    TAILOR_TRY(ResolveAxis(given, result.shape.rank(), axis));
    TAILOR_REQUIRE(piece.axes[axis].from >= 0, "axis %d is named twice", axis);
    piece.SkipSource(axis, result.shape[axis] - 1);
    piece.axes[axis].from *= -1;
  }
  result.Add(op.input(0), std::move(piece));
  return {};
}

// An entry of `begin` that moves a slice of a fixed shape at run time, as a loop's counter does.
struct Shift {
  int entry;
  int64_t stride, length;
  int64_t lowest, highest;  // a negative position counts from the end
};

// `result` is the slice at the origin.
Status EmitMovingSlice(Lowering& op, Rearrangement& result, std::vector<Shift> shifts) {
  Value *input = op.input(0), *begin = op.input(1), *output = op.Output(0, result.shape, input->type);
  TAILOR_TRY(ExpectIndices(*begin, "begin"));
  if (result.pieces.empty()) return {};
  const size_t size = SizeOf(input->type);
  op.Emit("moving slice", {input, begin}, {output},
          [=, mover = Mover(std::move(result.pieces[0]), size)](Environment&) -> Status {
            int64_t offset = 0;
            for (const Shift& shift : shifts) {
              const int64_t position = IndexAt(*begin, shift.entry);
              if (position < shift.lowest || position > shift.highest) return IndexOutOfRange(position, shift.length);
              offset += (position < 0 ? position + shift.length : position) * shift.stride;
            }
            mover(input->data + offset * size, output->data);
            return {};
          });
  return {};
}

// With `shifts`, every axis is whole or shrunk, and the result is for positions of 0.
Status SliceWithStrides(Lowering& op, Rearrangement& result, std::vector<Shift>* shifts) {
  TAILOR_TRY(op.Expect(4, 1));
  const Shape& source = op.input(0)->shape;
  const int64_t entries = op.input(1)->size();
  TAILOR_REQUIRE(entries <= 2 * kMaxRank + 1, "begin has more entries than any shape can use");
  std::vector<int64_t> begin(entries), end(entries), strides;
  if (!shifts) {
    TAILOR_TRY(KnownList(op, 1, entries, "begin", begin));
    TAILOR_TRY(KnownList(op, 2, entries, "end", end));
  }
  TAILOR_TRY(KnownList(op, 3, entries, "strides", strides));
  const uint32_t all = (1u << entries) - 1;
  const uint32_t ellipsis = op.option(StridedSliceOptions::ellipsis_mask) & all;
  const uint32_t new_axes = op.option(StridedSliceOptions::new_axis_mask) & all & ~ellipsis;
  TAILOR_REQUIRE((ellipsis & (ellipsis - 1)) == 0, "there is more than one ellipsis");
  int unnamed = source.rank() - __builtin_popcount(all & ~ellipsis & ~new_axes);
  TAILOR_REQUIRE(unnamed >= 0, "the slice names more axes than %s has", source.ToString().c_str());

  Selection selection;
  for (int entry = 0; entry <= entries; ++entry) {
    if (entry == entries || ellipsis >> entry & 1) {
      for (; unnamed > 0; --unnamed) {
        result.shape.Append(source[selection.box.rank()]);
        selection.Take(0, source[selection.box.rank()], 1);
      }
      continue;
    }
    if (new_axes >> entry & 1) {
      result.shape.Append(1);
      continue;
    }
    const auto has = [&](Field<int> mask) { return op.option(mask) >> entry & 1; };
    const int64_t length = source[selection.box.rank()], stride = Bounded(strides[entry]);
    TAILOR_REQUIRE(stride != 0, "a stride is 0");
    const int64_t low = stride > 0 ? 0 : -1, high = length + low;
    const auto position = [&](int64_t given) { return Bounded(given) + (given < 0 ? length : 0); };
    int64_t start = has(StridedSliceOptions::begin_mask) ? (stride > 0 ? low : high) : position(begin[entry]);
    if (has(StridedSliceOptions::shrink_axis_mask)) {
      if (start < 0 || start >= length) return IndexOutOfRange(begin[entry], length);
      if (shifts && !has(StridedSliceOptions::begin_mask)) {
        shifts->push_back(
            {entry, source.Product(selection.box.rank() + 1, source.rank()), length, -length, length - 1});
      }
      selection.Take(start, 1, 1);
      continue;
    }
    start = Clamped(start, low, high);
    int64_t stop = op.option(StridedSliceOptions::offset) ? start + Bounded(end[entry]) : position(end[entry]);
    stop = has(StridedSliceOptions::end_mask) ? (stride > 0 ? high : low) : Clamped(stop, low, high);
    const int64_t count =
        stride > 0 ? DivideUp(Most(stop - start, 0), stride) : DivideUp(Most(start - stop, 0), -stride);
    selection.Take(start, count, stride);
    result.shape.Append(count);
  }
  result.Add(op.input(0), selection.From(source));
  return {};
}

}  // namespace

Status SliceRule(Lowering& op, Rearrangement& result) {
  TAILOR_TRY(op.Expect(3, 1));
  const Shape& source = op.input(0)->shape;
  std::vector<int64_t> begin, size;
  TAILOR_TRY(KnownList(op, 1, source.rank(), "begin", begin));
  TAILOR_TRY(KnownList(op, 2, source.rank(), "size", size));
  Selection selection;
  for (int axis = 0; axis < source.rank(); ++axis) {
    const int64_t rest = source[axis] - Bounded(begin[axis]), count = size[axis] == -1 ? rest : size[axis];
    if (begin[axis] < 0 || count < 0 || count > rest) return OutsideAxis(begin[axis], size[axis], axis, source);
    selection.Take(begin[axis], count, 1);
  }
  result.shape = selection.box;
  result.Add(op.input(0), selection.From(source));
  return {};
}

Status StridedSliceRule(Lowering& op, Rearrangement& result) { return SliceWithStrides(op, result, nullptr); }

Status LowerReverse(Lowering& op) { return LowerRule(op, ReverseRule); }

Status LowerSlice(Lowering& op) {
  TAILOR_TRY(op.Expect(3, 1));
  const Shape& source = op.input(0)->shape;
  if (op.input(1)->constant || op.input(1)->size() != source.rank()) return LowerRule(op, SliceRule);
  std::vector<int64_t> size;
  TAILOR_TRY(KnownList(op, 2, source.rank(), "size", size));
  Rearrangement result;
  std::vector<Shift> shifts;
  for (int axis = 0; axis < source.rank(); ++axis) {
    if (size[axis] < 0 || size[axis] > source[axis]) return LowerRule(op, SliceRule);
    result.shape.Append(size[axis]);
    shifts.push_back({axis, source.Product(axis + 1, source.rank()), source[axis], 0, source[axis] - size[axis]});
  }
  result.Add(op.input(0), Piece::Box(result.shape, source, result.shape));
  return EmitMovingSlice(op, result, std::move(shifts));
}

Status LowerStridedSlice(Lowering& op) {
  TAILOR_TRY(op.Expect(4, 1));
  const uint32_t fixed = (op.option(StridedSliceOptions::begin_mask) & op.option(StridedSliceOptions::end_mask)) |
                         op.option(StridedSliceOptions::shrink_axis_mask) |
                         op.option(StridedSliceOptions::new_axis_mask) | op.option(StridedSliceOptions::ellipsis_mask);
  const bool has_fixed_shape = std::countr_one(fixed) >= op.input(1)->size();
  if (op.input(1)->constant || !has_fixed_shape) return LowerRule(op, StridedSliceRule);
  Rearrangement result;
  std::vector<Shift> shifts;
  TAILOR_TRY(SliceWithStrides(op, result, &shifts));
  return EmitMovingSlice(op, result, std::move(shifts));
}

}  // namespace tailor::ops
