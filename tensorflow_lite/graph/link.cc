#include "tensorflow_lite/graph/link.h"

#include "tensorflow_lite/core/calls.h"

namespace tailor::graph {

int Linker::Add(const Function& function) {
  const auto [found, is_new] = indices_.try_emplace(&function, functions_.size());
  if (is_new) functions_.push_back(&function);
  return found->second;
}

Status Linker::Link(Graph& graph, std::vector<SubgraphExtras>& extras) {
  for (size_t index = 0; index < functions_.size(); ++index) {
    TAILOR_TRY(Link(*functions_[index], graph.subgraphs.emplace_back(), extras.emplace_back()));
  }
  const Status status = CheckCalls(graph);
  return status.ok() ? Status() : Error(StatusCode::kInvalidArgument, "the graph is too large: %s", status.message());
}

// Resources go by name, so those of two models could silently become one.
Status Linker::ClaimResource(const Operator& op) {
  const Node& node = op.node;
  const std::string name = node.op == OpCode::HASHTABLE
                               ? Format("hash table %d", node.option(HashtableOptions::table_id))
                               : Format("variable '%s/%s'", node.option(VarHandleOptions::container).c_str(),
                                        node.option(VarHandleOptions::shared_name).c_str());
  TAILOR_REFUSE_UNLESS(resource_owners_.try_emplace(name, op.file.get()).first->second == op.file.get(),
                       "two models both have the %s, so they cannot share a file", name.c_str());
  return {};
}

Status Linker::Link(const Function& function, Subgraph& subgraph, SubgraphExtras& extras) {
  const auto indices = [&](const Refs& symbols) {
    std::vector<int> tensors;
    for (const Ref& symbol : symbols) tensors.push_back(function.IndexOf(symbol.get()));
    return tensors;
  };
  const auto add_tensor = [&](const Symbol& symbol, const std::string& name) -> Tensor& {
    extras.tensors.push_back(symbol.extras);
    Tensor& tensor = subgraph.tensors.emplace_back(symbol.tensor);
    tensor.name = name;
    tensor.quantization.block_scales = function.IndexOf(symbol.block_scales.get());
    tensor.quantization.block_zero_points = function.IndexOf(symbol.block_zero_points.get());
    return tensor;
  };
  subgraph.name = function.name;
  subgraph.inputs = indices(function.inputs);
  subgraph.outputs = indices(function.outputs);
  subgraph.tensors.reserve(function.tensors.size());
  subgraph.nodes.reserve(function.operations.size());
  extras.debug_metadata = function.debug_metadata;
  for (size_t index = 0; index < function.tensors.size(); ++index) {
    Tensor& tensor = add_tensor(*function.tensors[index], function.names[index]);
    if (function.IsInput(index)) tensor.constant = nullptr;
  }
  for (const auto& operation : function.operations) {
    const Operator& op = *operation->op;
    extras.nodes.push_back(op.extras);
    Node& node = subgraph.nodes.emplace_back(op.node);
    node.inputs = indices(operation->inputs);
    node.intermediates = indices(op.intermediates);
    for (const Symbol& output : operation->outputs) {
      int index = function.IndexOf(&output);
      // The node runs for its other outputs.
      if (function.IsInput(index)) {
        add_tensor(output, function.names[index] + "/unused");
        index = static_cast<int>(subgraph.tensors.size()) - 1;
      }
      node.outputs.push_back(index);
      if (names_sources_ && !operation->source.empty()) subgraph.tensors[index].name += " at " + operation->source;
    }
    const std::vector<Field<int>> fields = CalleeFields(node.op);
    for (size_t i = 0; i < op.callees.size(); ++i) node.options[fields[i].slot] = {true, Add(*op.callees[i])};
    if (node.op == OpCode::VAR_HANDLE || node.op == OpCode::HASHTABLE) TAILOR_TRY(ClaimResource(op));
  }
  return {};
}

Status Isolate(const OperatorRef& op, const Refs& inputs, const std::vector<Result>& results, std::string source,
               FunctionRef& function) {
  auto made = std::make_shared<Function>();
  auto operation = std::make_shared<Operation>();
  operation->op = op;
  operation->source = std::move(source);
  for (const Ref& input : inputs) {
    const bool is_fed = input && input->is_plain() && !input->tensor.is_variable;
    operation->inputs.push_back(is_fed ? made->inputs.emplace_back(PlaceholderLike(*input)) : input);
  }
  for (const Result& result : results) {
    operation->outputs.push_back({.tensor = {.type = result.type, .quantization = result.quantization}});
  }
  made->operations = {operation};
  made->outputs = OutputsOf(operation);
  TAILOR_TRY(made->Finish());
  made->names.assign(made->tensors.size(), "output");
  function = std::move(made);
  return {};
}

}  // namespace tailor::graph
