#include "tensorflow_lite/ops/linear/operands.h"

namespace tailor::ops {

Status Conv2d(Lowering& op, LinearFactory convolution) {
  TAILOR_TRY(op.Expect(2, 1, 1));
  Linear linear{op.input(0), op.input(1), op.input(2)};
  TAILOR_TRY(ExpectRank(*linear.input, 4, "the input"));
  TAILOR_TRY(ExpectRank(*linear.weights, 4, "the weights"));
  const Shape &input = linear.input->shape, &weights = linear.weights->shape;
  const int groups = weights[3] ? input[3] / weights[3] : 0;
  TAILOR_REQUIRE(groups > 0 && input[3] % weights[3] == 0 && weights[0] % groups == 0,
                 "the weights do not fit an input of %d channels", input[3]);
  Shape output;
  TAILOR_TRY(ReadWindow<Conv2DOptions>(op, input, weights, weights[0], linear.window, output));
  linear.output = op.Output(0, output, linear.input->type);
  TAILOR_TRY(CheckOperands(op, linear, 0, op.option(Conv2DOptions::fused_activation_function)));
  TAILOR_REQUIRE(linear.weights->type != DataType::kInt16, "int16 weights are not supported");
  op.Emit(convolution(linear));
  return {};
}

}  // namespace tailor::ops
