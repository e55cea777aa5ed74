#include "tensorflow_lite/ops/linear/operands.h"
#include "tensorflow_lite/steps/derive.h"

namespace tailor::ops {
namespace {

// Each channel `multiplier` times over, so that input and output channels pair up.
Value* RepeatEachChannel(Program& program, Value* input, int64_t multiplier) {
  Shape shape = input->shape;
  shape.Set(3, shape[3] * multiplier);
  const int64_t count = input->size(), size = SizeOf(input->type);
  return Derive(program, input, {FormTag("mult"), count, size, multiplier}, input->type, shape,
                [=](const std::byte* from, std::byte* to) {
                  const auto repeat = [=]<class T>(const T* source, T* target) {
                    // The usual multiplier has a loop that the compiler can vectorise.
                    if (multiplier == 2) {
                      for (int64_t i = 0, end = count; i < end; ++i) target[2 * i] = target[2 * i + 1] = source[i];
                      return;
                    }
                    for (int64_t i = 0; i < count; ++i) {
                      for (int64_t copy = 0; copy < multiplier; ++copy) *target++ = source[i];
                    }
                  };
                  if (size == 1) repeat(from, to);
                  if (size == 2) repeat(reinterpret_cast<const int16_t*>(from), reinterpret_cast<int16_t*>(to));
                  if (size == 4) repeat(reinterpret_cast<const float*>(from), reinterpret_cast<float*>(to));
                });
}

// A depthwise convolution has too few multiplies for each input to pay for quantizing it.
Value* DequantizeWeights(Lowering& op, Value* weights) {
  const Tensor* tensor = &op.subgraph.tensors[op.node.inputs[1]];  // others may share its bytes, but not its scales
  const int64_t count = weights->size();
  Value* real =
      Derive(op.program, weights, {FormTag("real"), reinterpret_cast<intptr_t>(tensor)}, DataType::kFloat32,
             weights->shape, [count, scales = weights->quantization->scales](const std::byte* from, std::byte* to) {
               const auto* stored = reinterpret_cast<const int8_t*>(from);
               for (auto *target = reinterpret_cast<float*>(to), *end = target + count; target < end;) {
                 for (float scale : scales) *target++ = scale * *stored++;
               }
             });
  real->quantization = op.program.NewQuantization({});
  return real;
}

}  // namespace

Status DepthwiseConv2d(Lowering& op, LinearFactory convolution, LinearFactory depthwise) {
  TAILOR_TRY(op.Expect(2, 1, 1));
  Linear linear{op.input(0), op.input(1), op.input(2)};
  TAILOR_TRY(ExpectRank(*linear.input, 4, "the input"));
  TAILOR_TRY(ExpectRank(*linear.weights, 4, "the weights"));
  const Shape input = linear.input->shape, weights = linear.weights->shape;
  TAILOR_REQUIRE(weights[0] == 1 && input[3] > 0 && weights[3] % input[3] == 0,
                 "the weights do not fit an input of %d channels", input[3]);
  Shape output;
  TAILOR_TRY(ReadWindow<DepthwiseConv2DOptions>(op, input, weights, weights[3], linear.window, output));
  linear.output = op.Output(0, output, linear.input->type);
  TAILOR_TRY(CheckOperands(op, linear, 3, op.option(DepthwiseConv2DOptions::fused_activation_function)));
  TAILOR_REQUIRE(linear.weights->type != DataType::kInt16, "int16 weights are not supported");
  if (linear.input->type == DataType::kFloat32 && linear.weights->type == DataType::kInt8)
    linear.weights = DequantizeWeights(op, linear.weights);
  if (input[3] == 1 && weights[3] > 1) {
    // With one input channel this is an ordinary convolution.
    linear.weights = op.program.NewView(linear.weights, {weights[1], weights[2], 1, weights[3]});
    linear.columns_last = true;
    op.Emit(convolution(linear));
    return {};
  }
  if (weights[3] != input[3]) linear.input = RepeatEachChannel(op.program, linear.input, weights[3] / input[3]);
  op.Emit(depthwise(linear));
  return {};
}

}  // namespace tailor::ops
