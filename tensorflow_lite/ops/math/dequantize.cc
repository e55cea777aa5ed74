#include "tensorflow_lite/ops/math/channels.h"
#include "tensorflow_lite/ops/math/lazy.h"
#include "tensorflow_lite/ops/math/quantized.h"
#include "tensorflow_lite/ops/math/sub_byte.h"

namespace tailor::ops {
namespace {

void DequantizeByChannel(kernels::Isa isa, const Channels& channels, DataType type, const std::byte* stored,
                         float* reals) {
  channels.ForEach([&](int64_t first, int64_t count, float scale, int32_t zero_point) {
    Dequantizing(isa, type, scale, zero_point).Run(count, stored + first * SizeOf(type), reals + first);
  });
}

}  // namespace

Status LowerDequantize(Lowering& op) {
  TAILOR_TRY(op.Expect(1, 1));
  Value* input = op.input(0);
  const bool packed = IsSubByte(input->type);
  if (!packed && !input->constant && input->quantization->scales.size() <= 1) {
    TAILOR_TRY(ExpectQuantized(*input, "the input"));
    Formula formula(input->shape);
    ReadReal(op, formula, input);
    return EmitFormula(op, formula);
  }

  const kernels::Isa isa = op.environment.isa;
  const DataType type = packed ? DataType::kInt8 : input->type;
  Channels channels;
  TAILOR_TRY(channels.Set(*input->quantization, input->shape, type));
  if (input->constant && !packed) {
    BindLazyFloats(op, [=](const std::byte* stored, std::byte* reals) {
      DequantizeByChannel(isa, channels, type, stored, reinterpret_cast<float*>(reals));
    });
    return {};
  }
  if (packed) input = EmitUnpack(op, input);
  Value* output = op.Output(0, input->shape, DataType::kFloat32);
  op.Emit("dequantize channels", {input}, {output}, [=](Environment&) -> Status {
    DequantizeByChannel(isa, channels, type, input->data, output->as<float>());
    return {};
  });
  return {};
}

}  // namespace tailor::ops
