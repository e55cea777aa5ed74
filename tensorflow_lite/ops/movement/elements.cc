// The rules applied one element at a time, for strings and for integers narrower than a byte.
#include "tensorflow_lite/ops/common/checks.h"
#include "tensorflow_lite/ops/movement/rules.h"
#include "tensorflow_lite/steps/strings.h"

namespace tailor::ops {
namespace {

// Calls move(from, to) for each element of the piece.
template <class Move>
void Visit(const Piece& piece, const Move& move, size_t axis = 0, int64_t from = 0, int64_t to = 0) {
  if (axis == piece.axes.size()) return move(piece.from + from, piece.to + to);
  const kernels::CopyAxis& loop = piece.axes[axis];
  for (int64_t i = 0; i < loop.count; ++i) Visit(piece, move, axis + 1, from + i * loop.from, to + i * loop.to);
}

Status MoveStrings(const Rearrangement& result, Value& output) {
  Strings moved, strings;
  TAILOR_TRY(ReserveStrings(result.shape, moved));
  for (size_t i = 0; i < result.pieces.size(); ++i) {
    TAILOR_TRY(ReadStrings(*result.sources[i], strings));
    Visit(result.pieces[i], [&](int64_t from, int64_t to) { moved[to] = strings[from]; });
  }
  return WriteStrings(moved, result.shape, output);
}

Status MoveBits(const Rearrangement& result, Value& output) {
  const int bits = BitsOf(output.type);
  uint8_t* target = output.as<uint8_t>();
  std::memset(target, 0, output.bytes);
  for (size_t i = 0; i < result.pieces.size(); ++i) {
    const uint8_t* source = result.sources[i]->as<uint8_t>();
    Visit(result.pieces[i], [&](int64_t from, int64_t to) {
      target[to * bits / 8] |= (source[from * bits / 8] >> (from * bits % 8) & ((1 << bits) - 1)) << (to * bits % 8);
    });
  }
  return {};
}

Status LowerByElement(Lowering& op, Rule rule, int data_input = 0) {
  auto result = std::make_shared<Rearrangement>();
  TAILOR_TRY(rule(op, *result));
  const DataType type = op.input(data_input)->type;
  for (Value* source : result->sources) TAILOR_TRY(ExpectType(*source, type, "like the first, each input"));
  TAILOR_TRY(CheckSize(type, result->shape));
  const bool strings = type == DataType::kString;
  Value* output = strings ? op.DynamicOutput(0, type, &result->shape) : op.Output(0, result->shape, type);
  op.Emit("copy by element", result->sources, {output},
          [=](Environment&) { return strings ? MoveStrings(*result, *output) : MoveBits(*result, *output); });
  return {};
}

}  // namespace

Status LowerConcatenationByElement(Lowering& op) { return LowerByElement(op, ConcatenationRule); }
Status LowerExpandDimsByElement(Lowering& op) { return LowerByElement(op, ExpandDimsRule); }
Status LowerFillByElement(Lowering& op) { return LowerByElement(op, FillRule, 1); }
Status LowerReshapeByElement(Lowering& op) { return LowerByElement(op, ReshapeRule); }
Status LowerSliceByElement(Lowering& op) { return LowerByElement(op, SliceRule); }
Status LowerSqueezeByElement(Lowering& op) { return LowerByElement(op, SqueezeRule); }
Status LowerStridedSliceByElement(Lowering& op) { return LowerByElement(op, StridedSliceRule); }
Status LowerTileByElement(Lowering& op) { return LowerByElement(op, TileRule); }
Status LowerTransposeByElement(Lowering& op) { return LowerByElement(op, TransposeRule); }

}  // namespace tailor::ops
