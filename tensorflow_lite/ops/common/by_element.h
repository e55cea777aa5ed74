// Moves elements that have no address of their own: strings, and integers narrower than a byte.
#pragma once

#include <functional>

#include "tensorflow_lite/plan/lowering.h"
#include "tensorflow_lite/steps/strings.h"

namespace tailor::ops {

// Writes one output, in which an element that is never moved to is zero or empty.
class ElementMover {
 public:
  Status Begin(Value& output, const Shape& shape);
  Status ReadFrom(const Value& source);
  void Move(int64_t from, int64_t to);
  Status End(const Shape& shape);

 private:
  Value* output_ = nullptr;
  const Value* source_ = nullptr;
  Strings read_, moved_;
};

// Makes output 0 with a step that calls `move`, unless it is empty.
Status EmitByElement(Lowering& op, DataType type, const Shape& shape, std::vector<Value*> inputs,
                     std::function<Status(ElementMover&)> move);

}  // namespace tailor::ops
