#include "tensorflow_lite/ops/control/lists.h"

#include "tensorflow_lite/ops/common/shapes.h"
#include "tensorflow_lite/ops/control/wiring.h"
#include "tensorflow_lite/steps/update.h"

namespace tailor::ops {
namespace {

// The inputs are the list, the item and the index.
Status LowerListUpdate(Lowering& op) {
  Value *list = op.input(0), *item = op.input(1), *index = op.input(2);
  TAILOR_REQUIRE(list->rank() > 0 && list->shape[0] > 0 && index->size() == 1 &&
                     item->shape == WithAxis(WithoutAxis(list->shape, 0), 0, 1),
                 "cannot put %s into the list %s", item->Describe().c_str(), list->Describe().c_str());
  op.Emit(NewUpdateStep(list, item, index, op.Output(0, list->shape, list->type), Overhang::kRefuse));
  return {};
}

class Matcher : Wiring {
 public:
  explicit Matcher(const Subgraph& subgraph) : Wiring(subgraph), subgraph_(subgraph) {}

  void Match(const Node& join, std::vector<Substitute>& substitutes) const {
    if (join.outputs.size() != 1 || Producer(join.outputs[0], OpCode::CONCATENATION, 3) != &join) return;
    if (join.option(ConcatenationOptions::axis) != 0 || join.option(ConcatenationOptions::fused_activation_function))
      return;
    const Node *head = Producer(join.inputs[0], OpCode::SLICE, 3), *tail = Producer(join.inputs[2], OpCode::SLICE, 3);
    if (!head || !tail || head->inputs[0] != tail->inputs[0] || !IsOneRow(join.inputs[1])) return;
    if (reads(join.inputs[0]) != 1 || reads(join.inputs[2]) != 1) return;
    if (!Holds(head->inputs[1], 0) || !Holds(tail->inputs[2], -1)) return;
    const int list = head->inputs[0], index = Leader(head->inputs[2], -1);
    const Node* next = Producer(Leader(tail->inputs[1], 0), OpCode::ADD, 2);
    if (!next || next->inputs[0] != index || !Holds(next->inputs[1], 1)) return;
    if (next->option(AddOptions::fused_activation_function) || subgraph_.tensors[index].type != DataType::kInt32)
      return;
    const Tensor& result = subgraph_.tensors[join.outputs[0]];
    for (int tensor : {list, join.inputs[1]}) {
      const Tensor& part = subgraph_.tensors[tensor];
      if (part.type != result.type || SizeOf(part.type) == 0 ||
          part.quantization.scales != result.quantization.scales ||
          part.quantization.zero_points != result.quantization.zero_points) {
        return;
      }
    }
    substitutes.push_back({head, {}, nullptr});
    substitutes.push_back({tail, {}, nullptr});
    substitutes.push_back({&join, {list, join.inputs[1], index}, LowerListUpdate});
  }

 private:
  // True for a short int32 constant whose elements, or at least whose first, have that value.
  bool Holds(int index, int32_t value, bool only_first = false) const {
    const Tensor& tensor = subgraph_.tensors[index];
    const int64_t count = tensor.shape.size();
    if (!tensor.constant || tensor.sparsity || tensor.type != DataType::kInt32 || count < 1 || count > kMaxRank)
      return false;
    const std::byte* data;
    bool holds = tensor.constant->Load(data).ok();
    for (int i = 0; holds && i < (only_first ? 1 : count); ++i)
      holds = reinterpret_cast<const int32_t*>(data)[i] == value;
    return holds;
  }

  bool IsOneRow(int tensor) const {
    if (const Node* expand = Producer(tensor, OpCode::EXPAND_DIMS, 2)) return Holds(expand->inputs[1], 0);
    const Node* reshape = Producer(tensor, OpCode::RESHAPE, 2);
    return reshape && Holds(reshape->inputs[1], 1, true);
  }

  // For a vector [x, rest, rest, ...], the tensor x.
  int Leader(int vector, int32_t rest) const {
    if (const Node* join = Producer(vector, OpCode::CONCATENATION, 2)) {
      if (!Holds(join->inputs[1], rest)) return kNoTensor;
      vector = join->inputs[0];
    }
    const Node* reshape = Producer(vector, OpCode::RESHAPE, 2);
    const bool is_single = reshape && Holds(reshape->inputs[1], 1);
    if (!is_single) reshape = Producer(vector, OpCode::EXPAND_DIMS, 2);
    return reshape && subgraph_.tensors[reshape->inputs[0]].shape.rank() == 0 ? reshape->inputs[0] : kNoTensor;
  }

  const Subgraph& subgraph_;
};

}  // namespace

std::vector<Substitute> FindListUpdates(const Subgraph& subgraph) {
  const Matcher matcher(subgraph);
  std::vector<Substitute> substitutes;
  for (const Node& node : subgraph.nodes) matcher.Match(node, substitutes);
  return substitutes;
}

}  // namespace tailor::ops
