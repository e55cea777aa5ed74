#include <cmath>

#include "tensorflow_lite/kernels/fixed_point.h"
#include "tensorflow_lite/ops/math/channels.h"
#include "tensorflow_lite/ops/math/float.h"
#include "tensorflow_lite/ops/math/quantized.h"
#include "tensorflow_lite/ops/math/sub_byte.h"
#include "tensorflow_lite/steps/elementwise/step.h"

namespace tailor::ops {
namespace {

bool IsNarrowInteger(DataType type) { return std::isfinite(RangeOf(type).min); }

template <class From, class To>
To Requantize(From a, const kernels::MapParams& params) {
  const auto& multiplier = *static_cast<const kernels::FixedMultiplier*>(params.table);
  const int32_t steps = multiplier(kernels::Saturate<int32_t>(int64_t{a} - params.a.zero_point));
  return kernels::Saturate<To>(int64_t{steps} + params.out.zero_point);
}

// Null unless a side is wider than 8 bits. Those follow LiteRT's fixed-point rounding.
kernels::MapKernel FixedPointKernel(DataType from, DataType to) {
  using enum DataType;
  using kernels::kPlain;
  if (from == kInt16 && to == kInt8) return kPlain<Requantize<int16_t, int8_t>>;
  if (from == kInt16 && to == kInt16) return kPlain<Requantize<int16_t, int16_t>>;
  if (from == kInt16 && to == kInt32) return kPlain<Requantize<int16_t, int32_t>>;
  if (from == kInt32 && to == kInt8) return kPlain<Requantize<int32_t, int8_t>>;
  if (from == kInt32 && to == kInt16) return kPlain<Requantize<int32_t, int16_t>>;
  if (from == kInt8 && to == kInt16) return kPlain<Requantize<int8_t, int16_t>>;
  if (from == kUInt8 && to == kInt16) return kPlain<Requantize<uint8_t, int16_t>>;
  return nullptr;
}

Status QuantizeByChannel(Lowering& op, Value* reals, Value* output, Clamp clamp) {
  Channels channels;
  TAILOR_TRY(channels.Set(*output->quantization, output->shape, output->type));
  op.Emit("quantize channels", {reals}, {output}, [=](Environment& environment) -> Status {
    channels.ForEach([&](int64_t first, int64_t count, float scale, int32_t zero_point) {
      Quantizing(environment.isa, output->type, 1 / scale, zero_point, clamp)
          .Run(count, reals->as<float>() + first, output->data + first * SizeOf(output->type));
    });
    return {};
  });
  return {};
}

}  // namespace

Status LowerQuantize(Lowering& op) {
  TAILOR_TRY(op.Expect(1, 1));
  Value* input = op.input(0);
  const DataType type = op.declared_output(0).type;
  TAILOR_REQUIRE(IsNarrowInteger(type) || IsSubByte(type), "floats cannot be quantized to %s", Name(type));
  Value* output = op.Output(0, input->shape, type);
  Formula formula(input->shape);
  const int real = ReadFloat(formula, input);
  if (IsNarrowInteger(type) && output->quantization->scales.size() <= 1) {
    TAILOR_TRY(ExpectQuantized(*output, "the output"));
    formula.Apply(Quantizing(op.environment.isa, type, 1 / output->scale(), output->zero_point()), real);
    op.Emit(std::make_unique<ElementwiseStep>(std::move(formula), output));
    return {};
  }
  input = EmitTemporary(op, std::move(formula));
  if (!IsSubByte(type)) return QuantizeByChannel(op, input, output, {});
  Value* integers = op.program.NewValue(DataType::kInt8, input->shape, output->quantization);
  TAILOR_TRY(QuantizeByChannel(op, input, integers, SubByteRange(type)));
  EmitPack(op, integers, output);
  return {};
}

Status LowerRequantize(Lowering& op) {
  Value output;
  TAILOR_TRY(op.Expect(1, 1));
  TAILOR_TRY(ExpectQuantizedOperands(op, 1, output));
  Value* input = op.input(0);
  Formula formula(input->shape);
  const int stored = formula.Read(input);
  if (const auto kernel = FixedPointKernel(input->type, output.type)) {
    formula.Apply({.kernel = kernel,
                   .type = output.type,
                   .cost = 40,
                   .params = {.a = EncodingOf(*input), .out = EncodingOf(output)},
                   .table = std::make_shared<kernels::FixedMultiplier>(double{input->scale()} / output.scale())},
                  stored);
    return EmitFormula(op, formula);
  }
  TAILOR_REQUIRE(SizeOf(input->type) == 1 && IsNarrowInteger(output.type), "%s cannot be requantized to %s",
                 Name(input->type), Name(output.type));
  const kernels::Isa isa = op.environment.isa;
  const int steps = formula.Apply(Dequantizing(isa, input->type, 1, input->zero_point()), stored);
  formula.Apply(Quantizing(isa, output.type, input->scale() / output.scale(), output.zero_point()), steps);
  return EmitFormula(op, formula);
}

}  // namespace tailor::ops
