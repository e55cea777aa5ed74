#include "tensorflow_lite/ops/control/projections.h"

#include "tensorflow_lite/ops/control/wiring.h"
#include "tensorflow_lite/runtime/resolve.h"

namespace tailor::ops {
namespace {

// Stands for a FULLY_CONNECTED whose input is its result already.
Status LowerProjected(Lowering& op) {
  Value* rows = op.input(0);
  const bool keep_rank = op.option(FullyConnectedOptions::keep_num_dims);
  const int64_t columns = rows->shape.back();
  op.Bind(0, keep_rank ? rows : op.program.NewView(rows, {rows->size() / columns, columns}));
  return {};
}

class Projector {
 public:
  Projector(Lowering& loop, const Subgraph& condition, const Subgraph& body)
      : loop_(loop),
        condition_(condition),
        body_(body),
        in_condition_(condition),
        in_body_(body),
        positions_(body.tensors.size(), -1) {
    for (size_t position = 0; position < body.inputs.size(); ++position) {
      if (body.outputs[position] == body.inputs[position])
        positions_[body.inputs[position]] = static_cast<int>(position);
    }
  }

  Status Project(const Node& product, std::vector<Value*>& arguments, std::vector<Substitute>& substitutes) const {
    if (product.op != OpCode::FULLY_CONNECTED || product.inputs.size() < 2 || product.outputs.size() != 1) return {};
    const int position = FindSequence(product.inputs[0]);
    if (position < 0) return {};
    Value* sequence = arguments[position];
    std::vector<Value*> inputs = {sequence};
    for (size_t i = 1; i < product.inputs.size(); ++i) {
      inputs.push_back(product.inputs[i] == kNoTensor ? nullptr : FindConstant(product.inputs[i]));
      if (!inputs.back() && product.inputs[i] != kNoTensor) return {};
    }
    const Value* weights = inputs[1];
    if (sequence->type != DataType::kFloat32 || sequence->constant || !sequence->bytes || sequence->rank() < 2 ||
        !weights || !weights->bytes || weights->rank() != 2 || weights->shape[1] != sequence->shape.back()) {
      return {};
    }
    Lowering lowering(loop_.program, body_, product, std::move(inputs));
    TAILOR_TRY(Lower(lowering));
    Shape shape = sequence->shape;
    shape.Set(shape.rank() - 1, weights->shape[0]);
    arguments[position] = loop_.program.NewView(loop_.program.steps.back()->outputs[0], shape);
    substitutes.push_back({&product, {product.inputs[0]}, LowerProjected});
    return {};
  }

 private:
  // The position of the argument that `row` is gathered from, if neither serves anything else; or -1.
  int FindSequence(int row) const {
    const Node* gather = in_body_.Producer(row, OpCode::GATHER, 2);
    if (!gather || gather->option(GatherOptions::axis) || gather->option(GatherOptions::batch_dims)) return -1;
    const int sequence = gather->inputs[0], position = positions_[sequence];
    if (position < 0 || in_body_.reads(row) != 1 || in_body_.reads(sequence) != 2) return -1;
    return in_condition_.reads(condition_.inputs[position]) ? -1 : position;
  }

  Value* FindConstant(int index) const {
    if (positions_[index] >= 0) {
      Value* argument = loop_.input(positions_[index]);
      if (!argument->constant || argument->type != body_.tensors[index].type) return nullptr;
      Value* view = loop_.program.NewView(argument, argument->shape);
      view->quantization = &body_.tensors[index].quantization;
      return view;
    }
    const Tensor& tensor = body_.tensors[index];
    if (!tensor.constant || tensor.sparsity) return nullptr;
    return loop_.program.NewConstant(tensor.type, tensor.shape, tensor.constant, &tensor.quantization);
  }

  Lowering& loop_;
  const Subgraph &condition_, &body_;
  const Wiring in_condition_, in_body_;
  std::vector<int> positions_;  // by tensor, for the arguments that pass through the body unchanged
};

}  // namespace

Status ProjectSequences(Lowering& loop, const Subgraph& condition, const Subgraph& body, std::vector<Value*>& arguments,
                        std::vector<Substitute>& substitutes) {
  const Projector projector(loop, condition, body);
  for (const Node& node : body.nodes) TAILOR_TRY(projector.Project(node, arguments, substitutes));
  return {};
}

}  // namespace tailor::ops
