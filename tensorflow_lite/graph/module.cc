#include "tensorflow_lite/graph/module.h"

#include <algorithm>

#include "tensorflow_lite/core/calls.h"
#include "tensorflow_lite/graph/link.h"
#include "tensorflow_lite/model/model.h"
#include "tensorflow_lite/model/writer.h"

namespace tailor::graph {
namespace {

// Turns one subgraph's indices into references.
class Lifter {
 public:
  Lifter(Context& context, const Subgraph& subgraph, const SubgraphExtras& extras, Function& function)
      : context_(context), subgraph_(subgraph), extras_(extras), tensors_(function.tensors) {
    tensors_.resize(subgraph.tensors.size());
  }

  // A tensor that no node has written so far.
  Status Source(int index, Ref& symbol, bool is_input = false, bool is_scales = false) {
    if (index != kNoTensor && !tensors_[index]) {
      auto source = std::make_shared<Symbol>();
      Fill(index, false, *source);
      source->is_placeholder = is_input;
      source->serial = context_.NextSerial();
      const Quantization& quantization = source->tensor.quantization;
      TAILOR_REFUSE_UNLESS(!is_scales || !quantization.block_size, "the block scales in tensor %d are blockwise",
                           index);
      TAILOR_TRY(Source(quantization.block_scales, source->block_scales, false, true));
      TAILOR_TRY(Source(quantization.block_zero_points, source->block_zero_points, false, true));
      tensors_[index] = std::move(source);
    }
    symbol = index == kNoTensor ? nullptr : tensors_[index];
    return {};
  }

  Status Sources(const std::vector<int>& indices, Refs& symbols, bool are_inputs = false) {
    for (int index : indices) TAILOR_TRY(Source(index, symbols.emplace_back(), are_inputs));
    return {};
  }

  Status Lift(size_t position, const std::shared_ptr<Operator>& op, const std::shared_ptr<Operation>& operation) {
    const Node& node = subgraph_.nodes[position];
    op->extras = extras_.nodes[position];
    op->node.inputs = op->node.outputs = op->node.intermediates = {};
    TAILOR_TRY(Sources(node.inputs, operation->inputs));
    TAILOR_TRY(Sources(node.intermediates, op->intermediates));
    const Refs& inputs = operation->inputs;
    const bool varies =
        std::any_of(inputs.begin(), inputs.end(), [](const Ref& input) { return input && input->varies(); });
    operation->op = op;
    operation->is_loaded = true;
    operation->serial = context_.NextSerial();
    operation->outputs.resize(node.outputs.size());
    for (size_t i = 0; i < node.outputs.size(); ++i) {
      const int index = node.outputs[i];
      Symbol& output = operation->outputs[i];
      TAILOR_REFUSE_UNLESS(!tensors_[index], "tensor %d is read before node %zu writes it", index, position);
      Fill(index, varies, output);
      TAILOR_REFUSE_UNLESS(output.is_plain(), "node %zu writes a blockwise tensor, which is not supported", position);
      output.producer = operation.get();
      output.serial = operation->serial;
      op->results.push_back({output.tensor.type, output.tensor.quantization});
      tensors_[index] = Ref(operation, &output);
    }
    return {};
  }

 private:
  void Fill(int index, bool varies, Symbol& symbol) const {
    Tensor& tensor = symbol.tensor = subgraph_.tensors[index];
    symbol.extras = extras_.tensors[index];
    if (tensor.signature.rank() != tensor.shape.rank()) {
      symbol.extras.unwritable = "a shape and a shape signature of different ranks";
      tensor.signature = tensor.shape;
    }
    if (!tensor.constant && (varies || !(tensor.signature == tensor.shape))) symbol.TryFreeDimensions();
  }

  Context& context_;
  const Subgraph& subgraph_;
  const SubgraphExtras& extras_;
  Refs& tensors_;
};

class Loader {
 public:
  Loader(Context& context, const Graph& graph, const Extras& extras, const std::string& name, Module& module)
      : context_(context), graph_(graph), extras_(extras), name_(name), functions_(module.functions) {
    functions_.resize(graph.subgraphs.size());
  }

  // Model has checked that the calls end.
  Status Load(int index) {
    if (functions_[index]) return {};
    const Subgraph& subgraph = graph_.subgraphs[index];
    auto function = std::make_shared<Function>();
    function->name = subgraph.name;
    function->debug_metadata = extras_.subgraphs[index].debug_metadata;
    Lifter lifter(context_, subgraph, extras_.subgraphs[index], *function);
    TAILOR_TRY(lifter.Sources(subgraph.inputs, function->inputs, true));
    for (size_t position = 0; position < subgraph.nodes.size(); ++position) {
      auto op = std::make_shared<Operator>(Operator{.node = subgraph.nodes[position], .file = file_});
      TAILOR_TRY(LoadCallees(*op));
      auto operation = std::make_shared<Operation>();
      operation->source = Format("%s, node %zu", name_.c_str(), position);
      if (index) operation->source += Format(" of subgraph %d", index);
      TAILOR_TRY(lifter.Lift(position, op, operation));
      function->operations.push_back(std::move(operation));
    }
    TAILOR_TRY(lifter.Sources(subgraph.outputs, function->outputs));
    for (size_t tensor = 0; tensor < subgraph.tensors.size(); ++tensor) {
      Ref unused;
      TAILOR_TRY(lifter.Source(static_cast<int>(tensor), unused));
      function->names.push_back(subgraph.tensors[tensor].name);
    }
    TAILOR_TRY(function->Finish());
    functions_[index] = std::move(function);
    return {};
  }

 private:
  Status LoadCallees(Operator& op) {
    const Node& node = op.node;
    TAILOR_REFUSE_UNLESS(node.op != OpCode::CALL, "the obsolete op CALL is not supported");
    for (Field<int> field : CalleeFields(node.op)) {
      TAILOR_REFUSE_UNLESS(node.options_table == field.table, "a %s node lacks its options", node.name().c_str());
      const int callee = node.option(field);
      TAILOR_TRY(Load(callee));
      op.callees.push_back(functions_[callee]);
    }
    return {};
  }

  Context& context_;
  const Graph& graph_;
  const Extras& extras_;
  const std::string& name_;
  std::vector<FunctionRef>& functions_;
  const std::shared_ptr<const void> file_ = std::make_shared<char>();
};

std::vector<EntryPoint::Binding> Lift(const Function& function, const std::vector<Signature::Binding>& bindings) {
  std::vector<EntryPoint::Binding> lifted;
  for (const auto& [name, tensor] : bindings) lifted.emplace_back(name, function.tensors[tensor]);
  return lifted;
}

Status Bind(const Function& function, const std::vector<EntryPoint::Binding>& lifted,
            std::vector<Signature::Binding>& bindings) {
  for (const auto& [name, symbol] : lifted) {
    bindings.push_back({name, function.IndexOf(symbol.get())});
    TAILOR_REFUSE_UNLESS(bindings.back().tensor != kNoTensor, "'%s' is not a tensor of its signature", name.c_str());
  }
  return {};
}

}  // namespace

Status LoadModule(Context& context, const void* data, size_t size, const std::string& name, Module& module) {
  auto content = std::make_shared<Buffer>();
  TAILOR_TRY(content->Allocate(size));
  if (size) std::memcpy(content->data(), data, size);
  std::shared_ptr<const Model> model;
  Extras extras;
  TAILOR_TRY(Model::FromBytes(content->data(), size, content, model));
  TAILOR_TRY(ReadExtras({content->data(), size}, extras));
  const Graph& graph = model->graph();
  Loader loader(context, graph, extras, name, module);
  for (size_t index = 0; index < graph.subgraphs.size(); ++index) TAILOR_TRY(loader.Load(index));
  for (const Signature& signature : graph.signatures) {
    const FunctionRef& function = module.functions[signature.subgraph];
    module.signatures.push_back(
        {signature.key, function, Lift(*function, signature.inputs), Lift(*function, signature.outputs)});
  }
  for (const auto& [key, constant] : graph.metadata) {
    std::string& bytes = module.metadata.emplace_back(key, "").second;
    if (!constant) continue;
    TAILOR_TRY(constant->Visit(
        [&](const std::byte* stored) { bytes.assign(reinterpret_cast<const char*>(stored), constant->size()); }));
  }
  module.description = graph.description;
  module.extras = std::move(extras.file);
  return {};
}

Status SaveModule(const Module& module, Buffer& file) {
  Graph graph{.description = module.description};
  Extras extras{module.extras};
  Linker linker(false);
  for (const FunctionRef& function : module.functions) linker.Add(*function);
  for (const EntryPoint& entry : module.signatures) {
    Signature& signature = graph.signatures.emplace_back(Signature{entry.key, linker.Add(*entry.function)});
    TAILOR_TRY(Bind(*entry.function, entry.inputs, signature.inputs));
    TAILOR_TRY(Bind(*entry.function, entry.outputs, signature.outputs));
  }
  for (const auto& [name, bytes] : module.metadata) {
    graph.metadata.push_back({name, bytes.empty() ? nullptr : Constant::Borrow(bytes.data(), bytes.size(), nullptr)});
  }
  TAILOR_TRY(linker.Link(graph, extras.subgraphs));
  return WriteModel(graph, extras, file);
}

}  // namespace tailor::graph
