#include "tensorflow_lite/ops/recurrent/operands.h"

#include <cstring>

namespace tailor::ops {
namespace {

// Old files declare signed weights as uint8.
void CopyPart(const std::byte* source, size_t bytes, bool dequantize, float scale, std::byte* target) {
  if (!dequantize) std::memcpy(target, source, bytes);
  for (size_t i = 0; dequantize && i < bytes; ++i) {
    reinterpret_cast<float*>(target)[i] = scale * static_cast<int8_t>(source[i]);
  }
}

}  // namespace

Value* OptionalInput(const Lowering& op, int position) {
  Value* value = op.input(position);
  return value && value->size() ? value : nullptr;
}

Status ShapedInput(const Lowering& op, int position, const Shape& shape, Value*& value) {
  value = OptionalInput(op, position);
  TAILOR_REQUIRE(value, "input %d is absent or empty", position);
  TAILOR_REQUIRE(value->shape == shape, "input %d must be %s, not %s", position, shape.ToString().c_str(),
                 value->shape.ToString().c_str());
  return {};
}

Status StateInput(const Lowering& op, int position, DataType type, int64_t size, Value*& value) {
  value = op.input(position);
  TAILOR_REQUIRE(value && op.subgraph.tensors[op.node.inputs[position]].is_variable && !value->constant,
                 "input %d holds state, so it must be a variable tensor", position);
  TAILOR_REQUIRE(value->size() == size, "the state in input %d is %s, but this batch needs %lld elements", position,
                 value->Describe().c_str(), static_cast<long long>(size));
  return ExpectType(*value, type, "the state");
}

Status ExpectTypes(const Values& values, DataType type, const char* role) {
  for (const Value* value : values) {
    if (value) TAILOR_TRY(ExpectType(*value, type, role));
  }
  return {};
}

Value* Stack(Lowering& op, const Values& parts, DataType type) {
  if (parts.empty()) return nullptr;
  const bool dequantize = SizeOf(type) != SizeOf(parts[0]->type);
  if (parts.size() == 1 && type == parts[0]->type && type != DataType::kInt8) return parts[0];
  Shape shape = parts[0]->shape;
  shape.Set(0, shape[0] * static_cast<int64_t>(parts.size()));
  const size_t bytes = parts[0]->bytes, stride = parts[0]->size() * SizeOf(type);
  // The parts' scales differ, so whoever multiplies by the stack applies them.
  const Quantization* plain = type == DataType::kInt8 ? op.program.NewQuantization({{1}, {0}}) : nullptr;

  struct Source {
    std::shared_ptr<Constant> constant;
    float scale;
  };
  std::vector<Source> sources;
  for (const Value* part : parts) {
    if (part->constant) sources.push_back({part->constant, part->scale()});
  }
  if (sources.size() == parts.size()) {
    const auto fill = [=](std::byte* target) -> Status {
      for (const Source& part : sources) {
        TAILOR_TRY(part.constant->Visit(
            [&](const std::byte* data) { CopyPart(data, bytes, dequantize, part.scale, target); }));
        target += stride;
      }
      return {};
    };
    return op.program.NewConstant(type, shape, Constant::Lazy(stride * parts.size(), fill), plain);
  }
  Value* stack = op.program.NewValue(type, shape, plain);
  op.Emit("stack weights", parts, {stack}, [=](Environment&) -> Status {
    for (size_t i = 0; i < parts.size(); ++i) {
      CopyPart(parts[i]->data, bytes, dequantize, parts[i]->scale(), stack->data + i * stride);
    }
    return {};
  });
  return stack;
}

Shape ProductShape(const Value& input, const Value& weights) {
  return {input.size() / weights.shape[1], weights.shape[0]};
}

}  // namespace tailor::ops
