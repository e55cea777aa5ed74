#include "tensorflow_lite/core/shape.h"

#include "tensorflow_lite/core/arithmetic.h"
#include "tensorflow_lite/core/status.h"

namespace tailor {

Shape::Shape(std::initializer_list<int64_t> dimensions) {
  for (int64_t dimension : dimensions) Append(dimension);
}

void Shape::Append(int64_t dimension) {
  if (rank_ == kMaxRank) {
    too_many_axes_ = true;
    return;
  }
  Set(rank_++, dimension);
}

void Shape::Set(int axis, int64_t dimension) {
  too_long_axis_ |= dimension > INT32_MAX;
  dimensions_[axis] = static_cast<int32_t>(Most(INT32_MIN, Least(dimension, INT32_MAX)));
}

int64_t Shape::Product(int first, int last) const {
  int64_t product = 1;
  for (int axis = first; axis < last; ++axis) product = SaturatingProduct(product, dimensions_[axis]);
  return product;
}

const char* Shape::Defect() const {
  if (too_many_axes_) return "more than 8 dimensions";
  if (too_long_axis_) return "a dimension of more than 2147483647";
  // Empty tensors are bounded too, so that strides computed from their other dimensions cannot overflow.
  int64_t extent = 1;
  for (int32_t dimension : *this) {
    if (dimension < 0) return "a negative dimension";
    extent = SaturatingProduct(extent, Most(dimension, 1));
  }
  return extent > (int64_t{1} << 48) ? "more than 2^48 elements" : nullptr;
}

bool Shape::operator==(const Shape& other) const {
  if (rank_ != other.rank_) return false;
  for (int axis = 0; axis < rank_; ++axis) {
    if (dimensions_[axis] != other.dimensions_[axis]) return false;
  }
  return true;
}

std::string Shape::ToString() const {
  std::string text = "[";
  for (int axis = 0; axis < rank_; ++axis) text += Format("%s%d", axis ? ", " : "", dimensions_[axis]);
  return text + "]";
}

}  // namespace tailor
