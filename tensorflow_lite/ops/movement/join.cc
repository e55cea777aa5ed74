// Ops that join several tensors along one axis.
#include <cmath>

#include "tensorflow_lite/ops/common/checks.h"
#include "tensorflow_lite/ops/common/shapes.h"
#include "tensorflow_lite/ops/movement/rules.h"

namespace tailor::ops {
namespace {

Value* Requantized(Lowering& op, Value* input, const Value& like) {
  const float scale = input->scale() * (1 / like.scale()), bias = -static_cast<float>(input->zero_point()) * scale;
  const int lowest = input->type == DataType::kInt8 ? INT8_MIN : 0;
  std::vector<uint8_t> table(256);
  for (int stored = lowest; stored < lowest + 256; ++stored) {
    const float result = std::round(static_cast<float>(stored) * scale + bias) + static_cast<float>(like.zero_point());
    table[stored & 0xff] = static_cast<int>(std::fmin(std::fmax(result, lowest), lowest + 255));
  }
  Value* output = op.program.NewValue(input->type, input->shape, like.quantization);
  op.Emit("requantize", {input}, {output}, [=](Environment&) -> Status {
    const uint8_t *from = input->as<uint8_t>(), *entries = table.data();
    uint8_t* to = output->as<uint8_t>();
    for (size_t i = 0, count = output->bytes; i < count; ++i) to[i] = entries[from[i]];
    return {};
  });
  return output;
}

// Brings an input to the output's scale and zero point.
Status MatchQuantization(Lowering& op, Value*& input) {
  const Tensor& declared = op.declared_output(0);
  const Value output(declared.type, {}, &declared.quantization);
  const bool is_8_bit = input->type == DataType::kInt8 || input->type == DataType::kUInt8;
  if (!input->quantized() || !output.quantized() || !(is_8_bit || input->type == DataType::kInt16)) return {};
  if (input->scale() == output.scale() && input->zero_point() == output.zero_point()) return {};
  TAILOR_REQUIRE(is_8_bit, "int16 inputs must have the output's scale and zero point");
  TAILOR_TRY(ExpectQuantized(*input, "each input"));
  TAILOR_TRY(ExpectQuantized(output, "the output"));
  input = Requantized(op, input, output);
  return {};
}

// With `stack`, each input first gains the axis.
Status Join(Lowering& op, int given_axis, bool stack, Rearrangement& result) {
  TAILOR_TRY(op.Expect(op.num_inputs() ? op.num_inputs() : 1, 1));
  const Value& first = *op.input(0);
  int axis;
  TAILOR_TRY(ResolveAxis(given_axis, first.rank() + stack, axis));
  const auto box_of = [&](const Value& input) { return stack ? WithAxis(input.shape, axis, 1) : input.shape; };
  result.shape = box_of(first);
  int64_t length = 0;
  for (int position = 0; position < op.num_inputs(); ++position) {
    const Value& input = *op.input(position);
    Shape expected = first.shape;
    if (!stack) expected.Set(axis, input.shape[axis]);
    TAILOR_REQUIRE(input.shape == expected, "cannot join %s and %s along axis %d", first.Describe().c_str(),
                   input.Describe().c_str(), axis);
    length += stack ? 1 : input.shape[axis];
  }
  result.shape.Set(axis, length);
  TAILOR_TRY(CheckSize(first.type, result.shape));
  int64_t start = 0;
  for (int position = 0; position < op.num_inputs(); ++position) {
    Value* input = op.input(position);
    TAILOR_TRY(MatchQuantization(op, input));
    const Shape box = box_of(*input);
    Piece piece = Piece::Box(box, box, result.shape);
    piece.SkipTarget(axis, start);
    start += box[axis];
    result.Add(input, std::move(piece));
  }
  return {};
}

Status PackRule(Lowering& op, Rearrangement& result) {
  TAILOR_TRY(op.Expect(op.option(PackOptions::values_count), 1));
  return Join(op, op.option(PackOptions::axis), true, result);
}

}  // namespace

Status ConcatenationRule(Lowering& op, Rearrangement& result) {
  TAILOR_REQUIRE(op.option(ConcatenationOptions::fused_activation_function) == 0, "it takes no fused activation");
  const bool scalars = op.input(0) && op.input(0)->rank() == 0;
  return Join(op, op.option(ConcatenationOptions::axis), scalars, result);
}

Status LowerConcatenation(Lowering& op) { return LowerRule(op, ConcatenationRule); }
Status LowerPack(Lowering& op) { return LowerRule(op, PackRule); }

}  // namespace tailor::ops
