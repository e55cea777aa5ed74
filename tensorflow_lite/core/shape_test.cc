#include "tensorflow_lite/core/shape.h"

#include "doctest/doctest.h"

namespace tailor {

TEST_CASE("a size that overflows saturates, unless an axis is empty") {
  CHECK(Shape{2, 3, 4}.size() == 24);
  CHECK(Shape{INT32_MAX, INT32_MAX, INT32_MAX}.size() == INT64_MAX);
  CHECK(Shape{INT32_MAX, INT32_MAX, INT32_MAX, 0}.size() == 0);
}

TEST_CASE("a dimension that does not fit is a defect") {
  CHECK(!Shape{1, 1, 1, 1, 1, 1, 1, INT32_MAX}.Defect());
  CHECK(Shape{1, 1, 1, 1, 1, 1, 1, 1, 1}.Defect());
  CHECK(Shape{int64_t{1} << 32}.Defect());
  CHECK(Shape{-1}.Defect());
}

}  // namespace tailor
