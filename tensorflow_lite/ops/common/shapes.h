// Shapes and axes, as ops that move or index elements are given them.
#pragma once

#include "tensorflow_lite/plan/lowering.h"

namespace tailor::ops {

// Lowering::KnownIntegers, for an input that must hold `count` of them. `role` names it in the error.
Status KnownList(Lowering& op, int position, size_t count, const char* role, std::vector<int64_t>& integers);
// For an input that holds one axis in [-rank, rank).
Status KnownAxis(Lowering& op, int position, int rank, int& axis);
// For an input that lists dimensions.
Status KnownShape(Lowering& op, int position, Shape& shape);

Shape WithAxis(const Shape& shape, int axis, int64_t dimension);
Shape WithoutAxis(const Shape& shape, int axis);
// Appends axes [first, last) of `source`.
void AppendAxes(Shape& shape, const Shape& source, int first, int last);

// Refuses all but int16, int32 and int64, which IndexAt reads.
Status ExpectIndices(const Value& value, const char* role);

inline int64_t IndexAt(const Value& indices, int64_t position) {
  if (indices.type == DataType::kInt32) return indices.as<int32_t>()[position];
  return indices.type == DataType::kInt64 ? indices.as<int64_t>()[position] : indices.as<int16_t>()[position];
}

Status IndexOutOfRange(int64_t index, int64_t length);

// A constant of int32 or int64.
Status BindIntegers(Lowering& op, const Shape& shape, const int32_t* integers);

}  // namespace tailor::ops
