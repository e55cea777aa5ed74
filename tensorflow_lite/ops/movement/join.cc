// Ops that join several tensors along one axis.
#include "tensorflow_lite/ops/movement/join.h"

#include "tensorflow_lite/ops/common/checks.h"
#include "tensorflow_lite/ops/common/shapes.h"
#include "tensorflow_lite/ops/movement/rules.h"

namespace tailor::ops {
namespace {

// Only bytes are brought to the output's scale and zero point, by the lowerings in join_bytes.cc.
Status CheckQuantization(const Lowering& op, const Value& input) {
  const Value output(op.declared_output(0).type, {}, &op.declared_output(0).quantization);
  TAILOR_REQUIRE(input.type != DataType::kInt16 || !NeedsRequantizing(input, output),
                 "int16 inputs must have the output's scale and zero point");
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
    TAILOR_TRY(CheckQuantization(op, *input));
    const Shape box = box_of(*input);
    Piece piece = Piece::Box(box, box, result.shape);
    piece.SkipTarget(axis, start);
    start += box[axis];
    result.Add(input, std::move(piece));
  }
  return {};
}

}  // namespace

bool NeedsRequantizing(const Value& input, const Value& output) {
  return input.quantized() && output.quantized() &&
         (input.scale() != output.scale() || input.zero_point() != output.zero_point());
}

Status PackRule(Lowering& op, Rearrangement& result) {
  TAILOR_TRY(op.Expect(op.option(PackOptions::values_count), 1));
  return Join(op, op.option(PackOptions::axis), true, result);
}

Status ConcatenationRule(Lowering& op, Rearrangement& result) {
  TAILOR_REQUIRE(op.option(ConcatenationOptions::fused_activation_function) == 0, "it takes no fused activation");
  const bool scalars = op.input(0) && op.input(0)->rank() == 0;
  return Join(op, op.option(ConcatenationOptions::axis), scalars, result);
}

Status LowerConcatenation(Lowering& op) { return LowerRule(op, ConcatenationRule); }
Status LowerPack(Lowering& op) { return LowerRule(op, PackRule); }

}  // namespace tailor::ops
