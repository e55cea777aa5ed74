// Reads and checks indices that are known only at run time.
#pragma once

#include "tensorflow_lite/plan/value.h"

namespace tailor {

// Refuses all but int16, int32 and int64. `role` names the value in the error.
Status ExpectIndices(const Value& value, const char* role);

// Reads element `position` of such a value.
inline int64_t IndexAt(const Value& indices, int64_t position) {
  if (indices.type == DataType::kInt32) return indices.as<int32_t>()[position];
  return indices.type == DataType::kInt64 ? indices.as<int64_t>()[position] : indices.as<int16_t>()[position];
}

Status IndexOutOfRange(int64_t index, int64_t length);

// Turns tuples [first, first + count) of indices, each with one for every axis of `bounds`, into row-major positions.
Status Locate(const Value& indices, const Shape& bounds, int64_t first, int64_t count, int64_t* positions);

}  // namespace tailor
