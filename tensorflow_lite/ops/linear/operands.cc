#include "tensorflow_lite/ops/linear/operands.h"

#include <cmath>

#include "tensorflow_lite/steps/derive.h"

namespace tailor::ops {
namespace {

Status CheckWeightScales(const Linear& linear, int channel_axis) {
  const Quantization& quantization = *linear.weights->quantization;
  if (linear.block_scales) return {};
  TAILOR_REQUIRE(linear.weights->quantized(), "the weights have no scale");
  const bool per_channel = quantization.scales.size() > 1;
  TAILOR_REQUIRE(
      !per_channel || (quantization.dimension == channel_axis &&
                       quantization.scales.size() == static_cast<size_t>(linear.weights->shape[channel_axis])),
      "the weights must have one scale, or one for each index of axis %d", channel_axis);
  for (float scale : quantization.scales)
    TAILOR_REQUIRE(scale >= 0 && std::isfinite(scale), "the weights have the scale %g", scale);
  const bool bytes = SizeOf(linear.input->type) == 1;
  const Clamp range = bytes && !per_channel ? RangeOf(linear.weights->type) : Clamp{0, 0};
  for (int32_t zero_point : quantization.zero_points) {
    TAILOR_REQUIRE(static_cast<float>(zero_point) >= range.min && static_cast<float>(zero_point) <= range.max,
                   "the weights cannot have the zero point %d here", zero_point);
  }
  return {};
}

// Early converters stored the signed weights of float models under the type uint8.
void RelabelAsSigned(Program& program, Value*& weights) {
  Quantization symmetric = *weights->quantization;
  symmetric.zero_points.assign(symmetric.scales.size(), 0);
  weights = program.NewView(weights, weights->shape);
  weights->type = DataType::kInt8;
  weights->quantization = program.NewQuantization(std::move(symmetric));
}

}  // namespace

Status CheckOperands(Lowering& op, Linear& linear, int channel_axis, int activation) {
  const DataType type = linear.input->type;
  const bool is_float = type == DataType::kFloat32;
  if (is_float && linear.weights->type == DataType::kUInt8) RelabelAsSigned(op.program, linear.weights);
  if (!linear.block_size && (linear.weights->type == DataType::kInt4 || linear.weights->type == DataType::kInt2))
    TAILOR_TRY(WidenWeights(op.program, linear.weights));
  const Value& weights = *linear.weights;
  TAILOR_REQUIRE(
      linear.block_size || weights.type == type || (weights.type == DataType::kInt8 && type != DataType::kUInt8),
      "%s weights are not supported with %s input", Name(weights.type), Name(type));
  if (weights.type != DataType::kFloat32) TAILOR_TRY(CheckWeightScales(linear, channel_axis));
  if (!is_float) {
    TAILOR_TRY(ExpectQuantized(*linear.input, "the input"));
    if (linear.output->type == type) TAILOR_TRY(ExpectQuantized(*linear.output, "the output"));
    TAILOR_REQUIRE(type != DataType::kInt16 || (!linear.input->zero_point() && !linear.output->zero_point()),
                   "int16 tensors must have the zero point 0");
  }
  if (const Value* bias = linear.bias) {
    const bool wide = type == DataType::kInt16 && bias->type == DataType::kInt64;
    if (!wide) TAILOR_TRY(ExpectType(*bias, is_float ? DataType::kFloat32 : DataType::kInt32, "the bias"));
    if (!wide) linear.rounding = Linear::Rounding::kTwice;
    TAILOR_REQUIRE(bias->size() == weights.shape[channel_axis], "the bias %s does not fit %d output channels",
                   bias->Describe().c_str(), weights.shape[channel_axis]);
  }
  return FusedClamp(activation, *linear.output, linear.clamp);
}

void SplitWideWeights(Program& program, Linear& linear) {
  if (linear.weights->type != DataType::kInt16) return;
  const Shape shape = linear.weights->shape;
  const int rank = shape.rank();
  linear.weights = SplitWords(program, linear.weights, {2 * shape.Product(0, rank - 2), shape[rank - 2], shape.back()});
  linear.split_weights = true;
  linear.rounding = Linear::Rounding::kShortMultiplier;
  if (linear.pairs.empty()) linear.pairs = {{0, 0}};
}

}  // namespace tailor::ops
