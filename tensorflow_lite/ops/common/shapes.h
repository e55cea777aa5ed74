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

}  // namespace tailor::ops
