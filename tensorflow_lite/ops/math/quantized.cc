#include "tensorflow_lite/ops/math/quantized.h"

#include <algorithm>

namespace tailor::ops {

Status ExpectQuantizedOperands(Lowering& op, int inputs, Value& output) {
  for (int position = 0; position < inputs; ++position) TAILOR_TRY(ExpectQuantized(*op.input(position), "each input"));
  output.type = op.declared_output(0).type;
  output.quantization = &op.declared_output(0).quantization;
  return IsComparison(op.node.op) ? Status() : ExpectQuantized(output, "the output");
}

kernels::Encoding EncodingOf(const Value& value) { return {value.zero_point(), value.type != DataType::kUInt8}; }

Operation Dequantizing(kernels::Isa isa, DataType type, float scale, int32_t zero_point) {
  const auto& kernels = kernels::Get<kernels::QuantizedKernels>(isa);
  const size_t size = SizeOf(type);
  return {.kernel = size == 1   ? kernels.from_8_bits
                    : size == 2 ? kernels.from_16_bits
                                : kernels.from_32_bits,
          .params = {.p = scale, .a = {zero_point, type != DataType::kUInt8}}};
}

int ReadReal(Lowering& op, Formula& formula, Value* value) {
  return formula.Apply(Dequantizing(op.environment.isa, value->type, value->scale(), value->zero_point()),
                       formula.Read(value));
}

Operation Quantizing(kernels::Isa isa, DataType type, float inverse_scale, int32_t zero_point, Clamp clamp) {
  const auto& kernels = kernels::Get<kernels::QuantizedKernels>(isa);
  const Clamp range = RangeOf(type);
  clamp = {std::clamp(clamp.min, range.min, range.max), std::clamp(clamp.max, range.min, range.max)};
  return {.kernel = type == DataType::kInt16 ? kernels.to_16_bits : kernels.to_8_bits,
          .type = type,
          .cost = 2,
          .params = {.p = inverse_scale, .clamp = clamp, .out = {zero_point}}};
}

}  // namespace tailor::ops
