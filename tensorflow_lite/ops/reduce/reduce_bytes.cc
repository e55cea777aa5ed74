// Sums and means of quantized bytes.
#include "tensorflow_lite/kernels/reduce/integer_sum.h"
#include "tensorflow_lite/ops/math/quantized.h"
#include "tensorflow_lite/ops/reduce/reduce_wide.h"
#include "tensorflow_lite/ops/reduce/reduction.h"

namespace tailor::ops {
namespace {

Status Lower(Lowering& op, const kernels::ByteSums& kernels) {
  Reduction reduction;
  TAILOR_TRY(reduction.Read(op));
  Value *input = op.input(0), output;
  if (!input->quantized() || reduction.count > INT32_MAX / UINT8_MAX) return LowerWideReduce(op);
  TAILOR_TRY(ExpectQuantizedOperands(op, 1, output));
  const kernels::Isa isa = op.environment.isa;
  const auto count = static_cast<int32_t>(reduction.count);
  Value* sums = reduction.Emit(op, input, {kernels.of_bytes, kernels.of_int32, DataType::kInt32});
  const float divisor = op.node.op == OpCode::MEAN && count ? static_cast<float>(count) : 1;
  Formula formula(reduction.shape);
  const int centred =
      formula.Apply(Dequantizing(isa, DataType::kInt32, 1, count * input->zero_point()), formula.Read(sums));
  formula.Apply(Quantizing(isa, input->type, input->scale() / output.scale() / divisor, output.zero_point()), centred);
  return EmitFormula(op, formula);
}

}  // namespace

Status LowerInt8Sum(Lowering& op) { return Lower(op, kernels::Get<kernels::Int8Sums>(op.environment.isa)); }
Status LowerUInt8Sum(Lowering& op) { return Lower(op, kernels::Get<kernels::UInt8Sums>(op.environment.isa)); }

}  // namespace tailor::ops
