#include "tensorflow_lite/core/validate.h"

#include "tensorflow_lite/core/calls.h"

namespace tailor {
namespace {

Status CheckIndex(const Subgraph& subgraph, int tensor, bool optional = false) {
  TAILOR_REQUIRE(static_cast<size_t>(tensor) < subgraph.tensors.size() || (optional && tensor == kNoTensor),
                 "it names tensor %d of %zu", tensor, subgraph.tensors.size());
  return {};
}

// A count, then count + 1 rising offsets from the start, then the characters.
bool IsStringTable(const std::byte* data, size_t size, int64_t count) {
  const auto* words = reinterpret_cast<const int32_t*>(data);
  int64_t end = 4 * (count + 2);
  if (end > static_cast<int64_t>(size) || words[0] != count) return false;
  for (int64_t i = 1; i <= count + 1; ++i) {
    if (words[i] < end) return false;
    end = words[i];
  }
  return end <= static_cast<int64_t>(size);
}

Status CheckTensor(const Subgraph& subgraph, const Tensor& tensor) {
  TAILOR_REQUIRE(!tensor.shape.Defect(), "its shape has %s", tensor.shape.Defect());
  const Quantization& quantization = tensor.quantization;
  if (const size_t scales = quantization.scales.size(); scales > 1) {
    const int axis = quantization.dimension;
    TAILOR_REQUIRE(axis >= 0 && axis < tensor.shape.rank() && static_cast<size_t>(tensor.shape[axis]) == scales,
                   "it has %zu scales along axis %d, but the shape %s", scales, axis, tensor.shape.ToString().c_str());
  }
  TAILOR_TRY(CheckIndex(subgraph, quantization.block_scales, !quantization.block_size));
  TAILOR_TRY(CheckIndex(subgraph, quantization.block_zero_points, true));
  if (!tensor.constant || tensor.sparsity) return {};
  const size_t size = tensor.constant->size();
  bool whole = BytesOf(tensor.type, tensor.shape) <= static_cast<int64_t>(size);
  if (tensor.type == DataType::kString) {
    TAILOR_TRY(
        tensor.constant->Visit([&](const std::byte* data) { whole = IsStringTable(data, size, tensor.shape.size()); }));
  }
  TAILOR_REQUIRE(whole, "its %zu bytes do not hold %s%s", size, Name(tensor.type), tensor.shape.ToString().c_str());
  return {};
}

Status CheckNode(const Subgraph& subgraph, const Node& node, std::vector<bool>& defined) {
  for (int tensor : node.inputs) TAILOR_TRY(CheckIndex(subgraph, tensor, true));
  for (int tensor : node.intermediates) TAILOR_TRY(CheckIndex(subgraph, tensor, true));
  for (int tensor : node.outputs) {
    TAILOR_TRY(CheckIndex(subgraph, tensor));
    TAILOR_REQUIRE(!defined[tensor], "it writes tensor %d, which already has a value", tensor);
    defined[tensor] = true;
  }
  return {};
}

Status CheckSubgraph(Subgraph& subgraph) {
  std::vector<bool> defined(subgraph.tensors.size());
  for (int tensor : subgraph.outputs) TAILOR_TRY(CheckIndex(subgraph, tensor).Within("an output"));
  for (int tensor : subgraph.inputs) {
    TAILOR_TRY(CheckIndex(subgraph, tensor).Within("an input"));
    defined[tensor] = true;
  }
  for (size_t i = 0; i < subgraph.tensors.size(); ++i) {
    Tensor& tensor = subgraph.tensors[i];
    if (defined[i] || tensor.is_variable) tensor.constant = nullptr;
    if (!tensor.constant) tensor.sparsity = nullptr;
    if (tensor.constant || tensor.is_variable) defined[i] = true;
    Status status = CheckTensor(subgraph, tensor);
    if (!status.ok()) return std::move(status).Within(Format("tensor %zu ('%s')", i, tensor.name.c_str()));
  }
  for (size_t i = 0; i < subgraph.nodes.size(); ++i) {
    Status status = CheckNode(subgraph, subgraph.nodes[i], defined);
    if (!status.ok()) return std::move(status).Within(Format("node %zu (%s)", i, subgraph.nodes[i].name().c_str()));
  }
  return {};
}

Status CheckSignature(const Graph& graph, const Signature& signature) {
  TAILOR_REQUIRE(static_cast<size_t>(signature.subgraph) < graph.subgraphs.size(), "it names subgraph %d of %zu",
                 signature.subgraph, graph.subgraphs.size());
  for (const auto* bindings : {&signature.inputs, &signature.outputs}) {
    for (const auto& binding : *bindings) TAILOR_TRY(CheckIndex(graph.subgraphs[signature.subgraph], binding.tensor));
  }
  return {};
}

}  // namespace

Status Validate(Graph& graph) {
  TAILOR_REQUIRE(!graph.subgraphs.empty(), "it has no subgraph");
  for (size_t i = 0; i < graph.subgraphs.size(); ++i) {
    Status status = CheckSubgraph(graph.subgraphs[i]);
    if (!status.ok()) return i ? std::move(status).Within(Format("subgraph %zu", i)) : std::move(status);
  }
  for (const Signature& signature : graph.signatures) {
    TAILOR_TRY(CheckSignature(graph, signature).Within(Format("signature '%s'", signature.key.c_str())));
  }
  return CheckCalls(graph);
}

}  // namespace tailor
