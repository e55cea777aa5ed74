// The recurrent ops with float activations and int8 weights. Each row is quantized on its way into a product.
#include "tensorflow_lite/kernels/recurrent/float_cells.h"
#include "tensorflow_lite/ops/recurrent/float_layers.h"
#include "tensorflow_lite/ops/recurrent/integer_product.h"

namespace tailor::ops {
namespace {

using kernels::RowQuantization;

const kernels::DynamicRowKernels& Kernels(const Environment& environment) {
  return kernels::Get<kernels::DynamicRowKernels>(environment.isa);
}

// A node has one table of options, and the others read as false.
bool IsAsymmetric(const Lowering& op) {
  for (Field<bool> field :
       {LSTMOptions::asymmetric_quantize_inputs, UnidirectionalSequenceLSTMOptions::asymmetric_quantize_inputs,
        BidirectionalSequenceLSTMOptions::asymmetric_quantize_inputs, RNNOptions::asymmetric_quantize_inputs,
        SequenceRNNOptions::asymmetric_quantize_inputs, BidirectionalSequenceRNNOptions::asymmetric_quantize_inputs,
        SVDFOptions::asymmetric_quantize_inputs}) {
    if (op.option(field)) return true;
  }
  return false;
}

void SumRows(const std::byte* weights, const Shape& shape, std::byte* totals) {
  for (int row = 0; row < shape[0]; ++row) {
    uint32_t total = 0;
    for (int i = 0; i < shape[1]; ++i) total += static_cast<int8_t>(*weights++);
    reinterpret_cast<uint32_t*>(totals)[row] = total;
  }
}

// What one step of a row's zero point adds to each sum.
Value* RowTotals(Lowering& op, Value* weights) {
  const Shape shape = weights->shape;
  if (weights->constant) {
    const auto fill = [shape, source = weights->constant](std::byte* totals) {
      return source->Visit([&](const std::byte* data) { SumRows(data, shape, totals); });
    };
    return op.program.NewConstant(DataType::kInt32, {shape[0]}, Constant::Lazy(size_t{4} * shape[0], fill));
  }
  Value* totals = op.program.NewValue(DataType::kInt32, {shape[0]});
  op.Emit("sum weights", {weights}, {totals}, [=](Environment&) -> Status {
    SumRows(weights->data, shape, totals->data);
    return {};
  });
  return totals;
}

Status RowScales(Lowering& op, const Values& weights, Value*& value) {
  std::vector<float> all;
  for (const Value* part : weights) {
    const std::vector<float>& scales = part->quantization->scales;
    TAILOR_REQUIRE(scales.size() == 1 || (!scales.empty() && part->quantization->dimension == 0),
                   "the weights must have one scale, or one for each row");
    for (int row = 0; row < part->shape[0]; ++row) all.push_back(scales[row % scales.size()]);
  }
  value = op.program.NewConstant(DataType::kFloat32, {static_cast<int64_t>(all.size())}, all.data());
  return {};
}

Status DynamicProduct(Lowering& op, Value* input, const Values& weights, Value* bias, Value*& output) {
  TAILOR_TRY(
      ExpectTypes(weights, weights[0]->type == DataType::kUInt8 ? DataType::kUInt8 : DataType::kInt8, "the weights"));
  TAILOR_TRY(ExpectTypes({bias}, DataType::kFloat32, "the bias"));
  Program& program = op.program;
  Value *stack = Stack(op, weights, DataType::kInt8), *scales, *sums;
  TAILOR_TRY(program.TakeError());
  TAILOR_TRY(RowScales(op, weights, scales));
  const size_t width = stack->shape[1], count = stack->shape[0];
  const int64_t rows = input->size() / width;
  const bool asymmetric = IsAsymmetric(op);

  Value* bytes = program.NewValue(DataType::kInt8, {rows, stack->shape[1]}, stack->quantization);
  Value* row_scales = program.NewValue(DataType::kInt32, {rows, sizeof(RowQuantization) / 4});
  op.Emit("quantize rows", {input}, {bytes, row_scales}, [=](Environment& environment) -> Status {
    for (int64_t row = 0; row < rows; ++row) {
      row_scales->as<RowQuantization>()[row] =
          Kernels(environment)
              .quantize(input->as<float>() + row * width, width, asymmetric, bytes->as<int8_t>() + row * width);
    }
    return {};
  });
  TAILOR_TRY(EmitSums(op, bytes, stack, nullptr, sums));
  // Symmetric rows multiply the totals by zero, so any array of that length serves.
  Value* totals = asymmetric ? RowTotals(op, stack) : sums;
  Value* result = output = program.NewValue(DataType::kFloat32, sums->shape);
  op.Emit("dequantize rows", {sums, row_scales, totals, scales, bias ? bias : scales}, {result},
          [=](Environment& environment) -> Status {
            for (int64_t row = 0; row < rows; ++row) {
              Kernels(environment)
                  .dequantize(sums->as<int32_t>() + row * count, count, row_scales->as<RowQuantization>()[row],
                              totals->as<int32_t>(), scales->as<float>(), bias ? bias->as<float>() : nullptr,
                              result->as<float>() + row * count);
            }
            return {};
          });
  return program.TakeError();
}

}  // namespace

Status LowerLstmDynamic(Lowering& op) { return LowerFloatLstm(op, DynamicProduct); }
Status LowerRnnDynamic(Lowering& op) { return LowerFloatRnn(op, DynamicProduct); }
Status LowerSvdfDynamic(Lowering& op) { return LowerFloatSvdf(op, DynamicProduct); }

}  // namespace tailor::ops
