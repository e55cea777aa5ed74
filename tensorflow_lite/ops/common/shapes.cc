#include "tensorflow_lite/ops/common/shapes.h"

#include "tensorflow_lite/ops/common/checks.h"

namespace tailor::ops {

Status KnownList(Lowering& op, int position, size_t count, const char* role, std::vector<int64_t>& integers) {
  TAILOR_REQUIRE(op.input(position)->size() == static_cast<int64_t>(count), "%s must have %d elements, but is %s", role,
                 static_cast<int>(count), op.input(position)->Describe().c_str());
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

Status ExpectIndices(const Value& value, const char* role) {
  TAILOR_REQUIRE(value.type == DataType::kInt16 || value.type == DataType::kInt32 || value.type == DataType::kInt64,
                 "%s must be int16, int32 or int64, not %s", role, Name(value.type));
  return {};
}

Status IndexOutOfRange(int64_t index, int64_t length) {
  return Error("index %lld is out of bounds for a dimension of %lld", static_cast<long long>(index),
               static_cast<long long>(length));
}

Status BindIntegers(Lowering& op, const Shape& shape, const int32_t* integers) {
  if (op.declared_output(0).type == DataType::kInt64) {
    const std::vector<int64_t> wide(integers, integers + shape.size());
    op.Bind(0, op.program.NewConstant(DataType::kInt64, shape, wide.data()));
  } else {
    op.Bind(0, op.program.NewConstant(DataType::kInt32, shape, integers));
  }
  return {};
}

}  // namespace tailor::ops
