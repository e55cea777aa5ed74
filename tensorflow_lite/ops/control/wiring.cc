#include "tensorflow_lite/ops/control/wiring.h"

namespace tailor::ops {

Wiring::Wiring(const Subgraph& subgraph) : producers_(subgraph.tensors.size()), reads_(subgraph.tensors.size()) {
  for (const Node& node : subgraph.nodes) {
    for (int tensor : node.outputs) producers_[tensor] = &node;
    for (int tensor : node.inputs) {
      if (tensor != kNoTensor) ++reads_[tensor];
    }
  }
  for (int tensor : subgraph.outputs) ++reads_[tensor];
}

const Node* Wiring::Producer(int tensor, OpCode op, size_t inputs) const {
  const Node* node = tensor == kNoTensor ? nullptr : producers_[tensor];
  if (!node || node->op != op || node->inputs.size() != inputs || node->outputs.size() != 1) return nullptr;
  for (int input : node->inputs) {
    if (input == kNoTensor) return nullptr;
  }
  return node;
}

}  // namespace tailor::ops
