#include "tensorflow_lite/ops/common/by_element.h"

#include "tensorflow_lite/ops/common/checks.h"

namespace tailor::ops {

Status ElementMover::Begin(Value& output, const Shape& shape) {
  output_ = &output;
  if (output.type == DataType::kString) return ReserveStrings(shape, moved_);
  std::memset(output.data, 0, output.bytes);
  return {};
}

Status ElementMover::ReadFrom(const Value& source) {
  TAILOR_TRY(ExpectType(source, output_->type, "like the output, each input"));
  source_ = &source;
  return source.type == DataType::kString ? ReadStrings(source, read_) : Status();
}

void ElementMover::Move(int64_t from, int64_t to) {
  if (output_->type == DataType::kString) {
    moved_[to] = read_[from];
    return;
  }
  const int bits = BitsOf(output_->type);
  const int element = source_->as<uint8_t>()[from * bits / 8] >> (from * bits % 8) & ((1 << bits) - 1);
  output_->as<uint8_t>()[to * bits / 8] |= element << (to * bits % 8);
}

Status ElementMover::End(const Shape& shape) {
  return output_->type == DataType::kString ? WriteStrings(moved_, shape, *output_) : Status();
}

Status EmitByElement(Lowering& op, DataType type, const Shape& shape, std::vector<Value*> inputs,
                     std::function<Status(ElementMover&)> move) {
  TAILOR_TRY(CheckSize(type, shape));
  Value* output = type == DataType::kString ? op.DynamicOutput(0, type, &shape) : op.Output(0, shape, type);
  op.Emit("copy by element", std::move(inputs), {output}, [=, mover = ElementMover()](Environment&) mutable -> Status {
    TAILOR_TRY(mover.Begin(*output, shape));
    if (shape.size() > 0) TAILOR_TRY(move(mover));
    return mover.End(shape);
  });
  return {};
}

}  // namespace tailor::ops
