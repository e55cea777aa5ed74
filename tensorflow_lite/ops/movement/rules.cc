#include "tensorflow_lite/ops/movement/rules.h"

#include "tensorflow_lite/ops/common/checks.h"

namespace tailor::ops {

Rearrangement::Rearrangement() = default;
Rearrangement::~Rearrangement() = default;

void Rearrangement::Add(Value* source, Piece piece) {
  if (piece.size() == 0) return;
  piece.Simplify();
  sources.push_back(source);
  pieces.push_back(std::move(piece));
}

Value* Rearrange(Lowering& op, const Value& like, Rearrangement& rearrangement) {
  if (rearrangement.pieces.size() == 1 && rearrangement.pieces[0].IsRun()) {
    const size_t offset = rearrangement.pieces[0].from * SizeOf(like.type);
    return op.program.NewView(rearrangement.sources[0], rearrangement.shape, offset);
  }
  Value* output = op.program.NewValue(like.type, rearrangement.shape, like.quantization);
  auto step = std::make_unique<CopyStep>(output);
  step->inputs = std::move(rearrangement.sources);
  step->pieces = std::move(rearrangement.pieces);
  step->transposes = rearrangement.transposes;
  op.Emit(std::move(step));
  return output;
}

Status LowerRule(Lowering& op, Rule rule) {
  Rearrangement result;
  TAILOR_TRY(rule(op, result));
  const Tensor& declared = op.declared_output(0);
  for (Value* source : result.sources) TAILOR_TRY(ExpectType(*source, declared.type, "like the output, each input"));
  TAILOR_REQUIRE(SizeOf(declared.type) > 0, "the output cannot be %s", Name(declared.type));
  TAILOR_TRY(CheckSize(declared.type, result.shape));
  op.Bind(0, Rearrange(op, Value(declared.type, {}, &declared.quantization), result));
  return {};
}

Value* ZeroOf(Program& program, const Value& like) {
  const bool has_zero_point =
      like.type == DataType::kInt8 || like.type == DataType::kUInt8 || like.type == DataType::kInt16;
  const int64_t zero[2] = {has_zero_point ? like.zero_point() : 0, 0};  // little-endian, so it narrows to any type
  return program.NewConstant(like.type, {}, zero, like.quantization);
}

Status Surround(Value* input, Value* filler, const int64_t* amounts, Rearrangement& result) {
  const int rank = input->rank();
  for (int axis = 0; axis < rank; ++axis) {
    for (int64_t amount : {amounts[2 * axis], amounts[2 * axis + 1]}) {
      TAILOR_REQUIRE(amount >= 0 && amount <= INT32_MAX, "cannot pad axis %d by %lld", axis,
                     static_cast<long long>(amount));
    }
    result.shape.Append(amounts[2 * axis] + input->shape[axis] + amounts[2 * axis + 1]);
  }
  TAILOR_TRY(CheckSize(input->type, result.shape));
  // Each axis in turn gives up its two borders, which leaves the box that the input goes into.
  Piece rest = Piece::Box(result.shape, {}, result.shape);
  for (int axis = 0; axis < rank; ++axis) {
    for (int side = 0; side < 2; ++side) {
      if (amounts[2 * axis + side] == 0) continue;
      Piece border = rest;
      border.axes[axis].count = amounts[2 * axis + side];
      if (side) border.SkipTarget(axis, amounts[2 * axis] + input->shape[axis]);
      result.Add(filler, std::move(border));
    }
    rest.SkipTarget(axis, amounts[2 * axis]);
    rest.axes[axis].count = input->shape[axis];
  }
  Piece inside = Piece::Box(input->shape, input->shape, result.shape);
  inside.to = rest.to;
  result.Add(input, std::move(inside));
  return {};
}

}  // namespace tailor::ops
