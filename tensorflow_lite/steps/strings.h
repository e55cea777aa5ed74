// String tensors, in the format's layout: a 32-bit count, count + 1 offsets from the start, then the bytes.
#pragma once

#include <string_view>
#include <vector>

#include "tensorflow_lite/plan/value.h"

namespace tailor {

using Strings = std::vector<std::string_view>;

// Checks the layout against the value's shape and size. The views point into the value.
Status ReadStrings(const Value& value, Strings& strings);

// Resizes `value` and fills it. There is one string for each element of the shape, and none points into `value`.
Status WriteStrings(const Strings& strings, const Shape& shape, Value& value);

// Makes room for one empty string for each element of the shape, unless a tensor could not hold that many.
Status ReserveStrings(const Shape& shape, Strings& strings);

}  // namespace tailor
