#pragma once

#include <cstdint>
#include <initializer_list>
#include <string>

namespace tailor {

inline constexpr int kMaxRank = 8;

// Dimensions, stored inline. One that does not fit (a ninth, or one past int32) makes the shape invalid instead of
// failing here, so that shape rules need no checks of their own: a value with such a shape is refused when made.
class Shape {
 public:
  Shape() = default;
  Shape(std::initializer_list<int64_t> dimensions);

  int rank() const { return rank_; }
  int32_t operator[](int axis) const { return dimensions_[axis]; }
  int32_t back() const { return dimensions_[rank_ - 1]; }
  const int32_t* begin() const { return dimensions_; }
  const int32_t* end() const { return dimensions_ + rank_; }

  void Append(int64_t dimension);
  void Set(int axis, int64_t dimension);

  // The number of elements in axes [first, last); saturates at INT64_MAX.
  int64_t Product(int first, int last) const;
  int64_t size() const { return Product(0, rank_); }

  // Null when the shape is usable, else the limit that it breaks.
  const char* Defect() const;

  bool operator==(const Shape& other) const;
  std::string ToString() const;  // "[1, 224, 224, 3]"

 private:
  int32_t dimensions_[kMaxRank] = {};
  uint8_t rank_ = 0;
  bool too_many_axes_ = false;
  bool too_long_axis_ = false;
};

}  // namespace tailor
