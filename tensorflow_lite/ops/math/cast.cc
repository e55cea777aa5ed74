#include <cmath>

#include "tensorflow_lite/ops/math/convert.h"
#include "tensorflow_lite/ops/math/elementwise.h"
#include "tensorflow_lite/ops/math/sub_byte.h"

namespace tailor::ops {
namespace {

int8_t ToSubByte(float a, const kernels::MapParams& params) {
  return static_cast<int8_t>(std::fmin(std::fmax(a, params.clamp.min), params.clamp.max));
}

}  // namespace

Status LowerCast(Lowering& op) {
  TAILOR_TRY(op.Expect(1, 1));
  Value* input = op.input(0);
  const DataType type = op.declared_output(0).type;
  const bool packs = IsSubByte(type) && input->type == DataType::kFloat32;
  TAILOR_REQUIRE(packs || IsConvertible(type), "%s cannot be cast to %s", Name(input->type), Name(type));
  if (IsSubByte(input->type)) input = EmitUnpack(op, input);
  if (input->type == type) {
    op.Bind(0, input);
    return {};
  }
  Formula formula(input->shape);
  if (!packs) {
    Convert(formula, formula.Read(input), type);
    return EmitFormula(op, formula);
  }
  formula.Apply(
      {.kernel = kernels::kPlain<ToSubByte>, .type = DataType::kInt8, .params = {.clamp = SubByteRange(type)}},
      formula.Read(input));
  Value* integers = EmitTemporary(op, std::move(formula));
  EmitPack(op, integers, op.Output(0, input->shape, type));
  return {};
}

}  // namespace tailor::ops
