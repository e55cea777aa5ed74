#include "tensorflow_lite/steps/indices.h"

namespace tailor {

Status ExpectIndices(const Value& value, const char* role) {
  TAILOR_REQUIRE(value.type == DataType::kInt16 || value.type == DataType::kInt32 || value.type == DataType::kInt64,
                 "%s must be int16, int32 or int64, not %s", role, Name(value.type));
  return {};
}

Status IndexOutOfRange(int64_t index, int64_t length) {
  return Error("index %lld is out of bounds for a dimension of %lld", static_cast<long long>(index),
               static_cast<long long>(length));
}

Status Locate(const Value& indices, const Shape& bounds, int64_t first, int64_t count, int64_t* positions) {
  int64_t next = first * bounds.rank();
  for (int64_t tuple = 0; tuple < count; ++tuple) {
    int64_t position = 0;
    for (int64_t length : bounds) {
      const int64_t index = IndexAt(indices, next++);
      if (index < 0 || index >= length) return IndexOutOfRange(index, length);
      position = position * length + index;
    }
    positions[tuple] = position;
  }
  return {};
}

}  // namespace tailor
