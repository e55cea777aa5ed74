#include "tensorflow_lite/ops/linear/operands.h"

namespace tailor::ops {

Status FullyConnected(Lowering& op, LinearFactory convolution) {
  TAILOR_TRY(op.Expect(2, 1, 1));
  TAILOR_REQUIRE(op.option(FullyConnectedOptions::weights_format) == 0, "shuffled weights are not supported");
  Linear linear{op.input(0), op.input(1), op.input(2)};
  TAILOR_REQUIRE(!op.subgraph.tensors[op.node.inputs[1]].sparsity, "sparse");
  TAILOR_TRY(ExpectRank(*linear.weights, 2, "the weights"));
  const int64_t columns = linear.weights->shape[0], depth = linear.weights->shape[1];
  const bool keep_rank = op.option(FullyConnectedOptions::keep_num_dims);
  const Shape& input = linear.input->shape;
  TAILOR_REQUIRE(depth > 0 && (keep_rank ? input.rank() && input.back() == depth : input.size() % depth == 0),
                 "the input does not divide into rows of %d", static_cast<int>(depth));
  Shape output = keep_rank ? input : Shape{input.size() / depth, columns};
  output.Set(output.rank() - 1, columns);
  linear.output = op.Output(0, output, linear.input->type);
  TAILOR_TRY(CheckOperands(op, linear, 0, op.option(FullyConnectedOptions::fused_activation_function)));
  op.Emit(convolution(linear));
  return {};
}

}  // namespace tailor::ops
