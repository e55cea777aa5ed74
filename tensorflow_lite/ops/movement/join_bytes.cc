// CONCATENATION and PACK of bytes, whose inputs may have scales of their own.
#include <cmath>

#include "tensorflow_lite/ops/common/checks.h"
#include "tensorflow_lite/ops/movement/join.h"
#include "tensorflow_lite/steps/elementwise/step.h"
#include "tensorflow_lite/steps/elementwise/table.h"

namespace tailor::ops {
namespace {

Value* Requantized(Lowering& op, Value* input, const Value& like) {
  const float scale = input->scale() * (1 / like.scale()), bias = -static_cast<float>(input->zero_point()) * scale;
  const int lowest = input->type == DataType::kInt8 ? INT8_MIN : 0;
  ByteTable table;
  for (int stored = lowest; stored < lowest + 256; ++stored) {
    const float result = std::round(static_cast<float>(stored) * scale + bias) + static_cast<float>(like.zero_point());
    table[stored & 0xff] = static_cast<int>(std::fmin(std::fmax(result, lowest), lowest + 255));
  }
  Value* output = op.program.NewValue(input->type, input->shape, like.quantization);
  Formula formula(input->shape);
  formula.Apply(LookingUp(op.environment.isa, table, input->type), formula.Read(input));
  op.Emit(std::make_unique<ElementwiseStep>(std::move(formula), output));
  return output;
}

Status JoinBytes(Lowering& op, Rearrangement& result) {
  TAILOR_TRY((op.node.op == OpCode::PACK ? PackRule : ConcatenationRule)(op, result));
  const Value output(op.declared_output(0).type, {}, &op.declared_output(0).quantization);
  for (Value*& source : result.sources) {
    if (SizeOf(source->type) != 1 || source->type != output.type || !NeedsRequantizing(*source, output)) continue;
    TAILOR_TRY(ExpectQuantized(*source, "each input"));
    TAILOR_TRY(ExpectQuantized(output, "the output"));
    source = Requantized(op, source, output);
  }
  return {};
}

}  // namespace

Status LowerByteJoin(Lowering& op) { return LowerRule(op, JoinBytes); }

}  // namespace tailor::ops
