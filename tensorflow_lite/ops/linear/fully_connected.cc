#include <cmath>

#include "tensorflow_lite/kernels/fixed_point.h"
#include "tensorflow_lite/ops/common/blockwise.h"
#include "tensorflow_lite/ops/common/sparse.h"
#include "tensorflow_lite/ops/linear/operands.h"
#include "tensorflow_lite/steps/derive.h"

namespace tailor::ops {
namespace {

Status ReadInputs(Lowering& op, Linear& linear, bool shuffled = false) {
  TAILOR_REQUIRE(op.option(FullyConnectedOptions::weights_format) == shuffled,
                 "its weights' format is not supported with %s input", Name(op.input(0)->type));
  TAILOR_TRY(op.Expect(2, shuffled ? 2 : 1, 1));
  linear = {op.input(0), nullptr, op.input(2)};
  TAILOR_TRY(DenseInput(op, 1, linear.weights));
  return ExpectRank(*linear.weights, 2, "the weights");
}

Status AddOutput(Lowering& op, Linear& linear, DataType type, bool clamps = true) {
  const int64_t columns = linear.weights->shape[0], depth = linear.weights->shape[1];
  const bool keep_rank = op.option(FullyConnectedOptions::keep_num_dims);
  const Shape& input = linear.input->shape;
  TAILOR_REQUIRE(depth > 0 && (keep_rank ? input.rank() && input.back() == depth : input.size() % depth == 0),
                 "the input does not divide into rows of %d", static_cast<int>(depth));
  Shape output = keep_rank ? input : Shape{input.size() / depth, columns};
  output.Set(output.rank() - 1, columns);
  linear.output = op.Output(0, output, type);
  return CheckOperands(op, linear, 0, clamps ? op.option(FullyConnectedOptions::fused_activation_function) : 0);
}

// The shuffled format holds tiles of 4 rows by 16 weights, less 128.
Status Unshuffle(Program& program, Value*& weights) {
  const int64_t rows = weights->shape[0], depth = weights->shape[1];
  TAILOR_TRY(ExpectType(*weights, DataType::kUInt8, "shuffled weights"));
  TAILOR_REQUIRE(rows % 4 == 0 && depth % 16 == 0, "shuffled weights must be whole tiles of 4 by 16");
  weights = Derive(program, weights, {FormTag("shuf"), rows, depth}, weights->type, weights->shape,
                   [=](const std::byte* from, std::byte* to) {
                     for (int64_t tile = 0; tile < rows * depth / 64; ++tile) {
                       std::byte* corner = to + tile / (depth / 16) * 4 * depth + tile % (depth / 16) * 16;
                       for (int i = 0; i < 64; ++i) corner[i / 16 * depth + i % 16] = *from++ ^ std::byte{0x80};
                     }
                   });
  return {};
}

}  // namespace

Status FullyConnected(Lowering& op, LinearFactory convolution) {
  Linear linear;
  TAILOR_TRY(ReadInputs(op, linear));
  TAILOR_TRY(AddOutput(op, linear, linear.input->type));
  op.Emit(convolution(linear));
  return {};
}

Status Int16FullyConnected(Lowering& op, LinearFactory convolution) {
  Linear linear;
  TAILOR_TRY(ReadInputs(op, linear));
  TAILOR_TRY(AddOutput(op, linear, DataType::kInt16));
  const DataType bias_type =
      linear.bias ? linear.bias->type : static_cast<DataType>(op.option(FullyConnectedOptions::quantized_bias_type));
  linear.rounding = bias_type == DataType::kInt64 ? Linear::Rounding::kExact : Linear::Rounding::kTwice;
  SplitWideWeights(op.program, linear);
  op.Emit(convolution(linear));
  return {};
}

Status DynamicFullyConnected(Lowering& op, LinearFactory convolution, LinearFactory nibbles) {
  Linear linear;
  TAILOR_TRY(ReadInputs(op, linear));
  const Value& weights = *linear.weights;
  const int block_size = weights.quantization->block_size;
  linear.block_size = block_size ? block_size : weights.shape[1];
  if (weights.type != DataType::kInt4 || !weights.constant || linear.block_size % kNibbleBlockMultiple) {
    TAILOR_REQUIRE(!block_size, "weights in blocks must be constant int4, in blocks of a multiple of %d",
                   kNibbleBlockMultiple);
    linear.block_size = 0;
  }
  if (block_size) TAILOR_TRY(BlockScales(op, weights, linear.block_scales));
  // In LiteRT, only this type applies the two activations that are not clamps.
  const auto activation = static_cast<Activation>(op.option(FullyConnectedOptions::fused_activation_function));
  const bool clamps = activation != Activation::kTanh && activation != Activation::kSignBit;
  TAILOR_TRY(AddOutput(op, linear, DataType::kFloat32, clamps));
  Value* output = linear.output;
  if (!clamps) linear.output = op.program.NewValue(output->type, output->shape);
  op.Emit((linear.block_size ? nibbles : convolution)(linear));
  if (clamps) return {};
  op.Emit("activation", {linear.output}, {output}, [=, sums = linear.output](Environment&) {
    for (int64_t i = 0, count = output->size(); i < count; ++i) {
      const float sum = sums->as<float>()[i];
      output->as<float>()[i] = activation == Activation::kTanh ? std::tanh(sum) : std::signbit(sum);
    }
    return Status();
  });
  return {};
}

Status UnsignedFullyConnected(Lowering& op, LinearFactory convolution, LinearFactory sums) {
  const bool shuffled = op.option(FullyConnectedOptions::weights_format);
  if (!shuffled && op.num_outputs() == 1 && op.declared_output(0).type != DataType::kInt16) {
    return FullyConnected(op, convolution);
  }
  Linear linear;
  TAILOR_TRY(ReadInputs(op, linear, shuffled));
  if (shuffled) {
    TAILOR_TRY(Unshuffle(op.program, linear.weights));
    op.Bind(1, op.program.NewView(linear.input, linear.input->shape));  // LiteRT's workspace, which nothing reads
  }
  TAILOR_TRY(AddOutput(op, linear, DataType::kInt16));
  Value* output = linear.output;
  TAILOR_TRY(ExpectQuantized(*output, "the output"));
  TAILOR_REQUIRE(linear.weights->quantization->scales.size() == 1, "the weights must have one scale");
  const Clamp clamp = std::exchange(linear.clamp, {});
  Value* totals = linear.output = op.program.NewValue(DataType::kInt32, output->shape);
  op.Emit(sums(linear));
  const kernels::FixedMultiplier multiplier(double{linear.input->scale()} * linear.weights->scale() / output->scale());
  op.Emit("rescale", {totals}, {output}, [=](Environment&) {
    const auto low = static_cast<int64_t>(clamp.min), high = static_cast<int64_t>(clamp.max);
    const int64_t zero_point = output->zero_point(), count = output->size();
    for (int64_t i = 0; i < count; ++i) {
      output->as<int16_t>()[i] =
          static_cast<int16_t>(Least(Most(multiplier(totals->as<int32_t>()[i]) + zero_point, low), high));
    }
    return Status();
  });
  return {};
}

}  // namespace tailor::ops
