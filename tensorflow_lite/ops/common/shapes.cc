#include "tensorflow_lite/ops/common/shapes.h"

#include "tensorflow_lite/ops/common/checks.h"

namespace tailor::ops {

Status KnownList(Lowering& op, int position, size_t count, const char* role, std::vector<int64_t>& integers) {
  TAILOR_REQUIRE(op.input(position)->size() == static_cast<int64_t>(count), "%s must have %d element%s, but is %s",
                 role, static_cast<int>(count), count == 1 ? "" : "s", op.input(position)->Describe().c_str());
  return op.KnownIntegers(position, integers);
}

Status KnownAxis(Lowering& op, int position, int rank, int& axis) {
  std::vector<int64_t> given;
  TAILOR_TRY(KnownList(op, position, 1, "the axis", given));
  return ResolveAxis(given[0], rank, axis);
}

Status KnownShape(Lowering& op, int position, Shape& shape) {
  TAILOR_TRY(ExpectRank(*op.input(position), 1, "the shape"));
  TAILOR_REQUIRE(op.input(position)->size() <= kMaxRank, "the shape has more than %d dimensions", kMaxRank);
  std::vector<int64_t> dimensions;
  TAILOR_TRY(op.KnownIntegers(position, dimensions));
  for (int64_t dimension : dimensions) shape.Append(dimension);
  TAILOR_REQUIRE(!shape.Defect(), "the shape %s has %s", shape.ToString().c_str(), shape.Defect());
  return {};
}

Shape WithAxis(const Shape& shape, int axis, int64_t dimension) {
  Shape result;
  AppendAxes(result, shape, 0, axis);
  result.Append(dimension);
  AppendAxes(result, shape, axis, shape.rank());
  return result;
}

Shape WithoutAxis(const Shape& shape, int axis) {
  Shape result;
  AppendAxes(result, shape, 0, axis);
  AppendAxes(result, shape, axis + 1, shape.rank());
  return result;
}

void AppendAxes(Shape& shape, const Shape& source, int first, int last) {
  for (int axis = first; axis < last; ++axis) shape.Append(source[axis]);
}

}  // namespace tailor::ops
