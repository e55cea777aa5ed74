#include "tensorflow_lite/plan/value.h"

namespace tailor {
namespace {

constinit const Quantization kUnquantized;

}  // namespace

Value::Value() : quantization(&kUnquantized) {}

Value::Value(DataType type, const Shape& shape, const Quantization* quantization)
    : type(type),
      shape(shape),
      bytes(BytesOf(type, shape)),
      quantization(quantization ? quantization : &kUnquantized) {}

Value::~Value() = default;

Value* Value::root() {
  Value* value = this;
  while (value->base) value = value->base;
  return value;
}

size_t Value::root_offset() const {
  size_t total = 0;
  for (const Value* value = this; value->base; value = value->base) total += value->offset;
  return total;
}

Status Value::Load() {
  if (!constant || data) return {};
  const std::byte* loaded;
  TAILOR_TRY(constant->Load(loaded));
  data = const_cast<std::byte*>(loaded);
  return {};
}

Status Value::Resize(const Shape& new_shape) { return Resize(new_shape, BytesOf(type, new_shape)); }

Status Value::Resize(const Shape& new_shape, int64_t new_bytes) {
  TAILOR_TRY(CheckSize(type, new_shape));
  TAILOR_TRY(storage.Reserve(new_bytes));
  data = storage.data();
  shape = new_shape;
  bytes = new_bytes;
  return {};
}

std::string Value::Describe() const { return Name(type) + shape.ToString(); }

Status CheckSize(DataType type, const Shape& shape) {
  TAILOR_REQUIRE(!shape.Defect(), "the shape %s has %s", shape.ToString().c_str(), shape.Defect());
  TAILOR_REQUIRE(BytesOf(type, shape) <= MemoryLimit(), "a tensor of %s%s is larger than the machine's memory",
                 Name(type), shape.ToString().c_str());
  return {};
}

}  // namespace tailor
