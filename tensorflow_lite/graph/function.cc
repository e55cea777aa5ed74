#include "tensorflow_lite/graph/function.h"

#include <algorithm>
#include <unordered_set>

#include "tensorflow_lite/core/calls.h"

namespace tailor::graph {
namespace {

std::string DefaultName(const Symbol& symbol) {
  if (!symbol.producer) return symbol.is_placeholder ? "input" : "constant";
  std::string name = symbol.producer->op->node.name();
  for (char& letter : name) letter += letter >= 'A' && letter <= 'Z' ? 'a' - 'A' : 0;
  return name;
}

// Names that were asked for come first, then those that tensors have, so that neither loses to a default.
void NameTensors(const FunctionParts& parts, Function& function) {
  function.names.resize(function.tensors.size());
  std::unordered_set<std::string> taken;
  const auto offer = [&](int index, std::string name) {
    if (name.empty() || !function.names[index].empty()) return;
    while (!taken.insert(name).second) name += Format("_%d", index);
    function.names[index] = std::move(name);
  };
  for (size_t i = 0; i < parts.input_names.size(); ++i)
    offer(function.IndexOf(parts.inputs[i].get()), parts.input_names[i]);
  for (size_t i = 0; i < parts.output_names.size(); ++i) {
    offer(function.IndexOf(parts.outputs[i].get()), parts.output_names[i]);
  }
  for (size_t index = 0; index < function.tensors.size(); ++index) {
    const Symbol& symbol = *function.tensors[index];
    const int former = parts.base ? parts.base->IndexOf(&symbol) : kNoTensor;
    offer(index, former == kNoTensor ? symbol.tensor.name : parts.base->names[former]);
  }
  for (size_t index = 0; index < function.tensors.size(); ++index) {
    if (function.names[index].empty()) offer(index, DefaultName(*function.tensors[index]));
  }
}

}  // namespace

int Function::IndexOf(const Symbol* symbol) const {
  const auto found = indices_.find(symbol);
  return found == indices_.end() ? kNoTensor : found->second;
}

void Function::List(const Ref& symbol) {
  if (!symbol || !indices_.try_emplace(symbol.get(), tensors.size()).second) return;
  tensors.push_back(symbol);
  List(symbol->block_scales);
  List(symbol->block_zero_points);
}

Status Function::Finish() {
  indices_.reserve(tensors.size() + 2 * operations.size());
  for (size_t index = 0; index < tensors.size(); ++index) indices_[tensors[index].get()] = static_cast<int>(index);
  for (const Ref& input : inputs) List(input);
  for (const auto& operation : operations) {
    for (const Ref& input : operation->inputs) List(input);
    for (const Ref& output : OutputsOf(operation)) List(output);
    for (const Ref& intermediate : operation->op->intermediates) List(intermediate);
    for (const FunctionRef& called : operation->op->callees) {
      nesting = std::max(nesting, called->nesting + 1);
      has_state |= called->has_state;
    }
    const OpCode op = operation->op->node.op;
    uses_resources |= operation->op->UsesResources();
    has_state |= uses_resources || op == OpCode::RANDOM_UNIFORM || op == OpCode::RANDOM_STANDARD_NORMAL ||
                 op == OpCode::MULTINOMIAL;
  }
  for (const Ref& tensor : tensors) has_state |= tensor->tensor.is_variable;
  for (const Ref& output : outputs) List(output);
  is_input_.resize(tensors.size());
  for (const Ref& input : inputs) is_input_[IndexOf(input.get())] = true;
  TAILOR_REFUSE_UNLESS(nesting <= kMaxCallDepth, "functions are nested past the limit of %d", kMaxCallDepth);
  return {};
}

Cone FindCone(const Refs& outputs, const Operations& effects, const std::function<bool(const Symbol&)>& is_boundary) {
  Cone cone;
  std::unordered_set<const void*> seen;
  const auto add = [&](std::shared_ptr<const Operation> operation) {
    if (seen.insert(operation.get()).second) cone.operations.push_back(std::move(operation));
  };
  const auto follow = [&](const Ref& symbol) {
    if (symbol->producer && !is_boundary(*symbol)) return add(ProducerOf(symbol));
    if (seen.insert(symbol.get()).second) cone.leaves.push_back(symbol);
  };
  for (const Ref& output : outputs) follow(output);
  for (const auto& effect : effects) add(effect);
  for (size_t next = 0; next < cone.operations.size(); ++next) {
    const Operation& operation = *cone.operations[next];
    for (const Ref& input : operation.inputs) {
      if (input) follow(input);
    }
    for (const auto& effect : operation.after) add(effect);
  }
  std::stable_sort(cone.operations.begin(), cone.operations.end(),
                   [](auto& a, auto& b) { return a->serial < b->serial; });
  std::stable_sort(cone.leaves.begin(), cone.leaves.end(), [](auto& a, auto& b) { return a->serial < b->serial; });
  return cone;
}

Status MakeFunction(FunctionParts parts, FunctionRef& function) {
  std::unordered_set<const Symbol*> inputs;
  for (const Ref& input : parts.inputs) {
    TAILOR_REFUSE_UNLESS(inputs.insert(input.get()).second, "input %zu repeats an earlier one", inputs.size());
    TAILOR_REFUSE_UNLESS(input->is_plain() && !input->tensor.is_variable,
                         "tensor '%s' is sparse, blockwise or a variable, so it cannot be an input",
                         input->tensor.name.c_str());
  }
  const auto is_input = [&](const Symbol& symbol) { return inputs.contains(&symbol); };
  Cone cone = FindCone(parts.outputs, {}, is_input);
  bool uses_resources = false;
  for (const auto& operation : cone.operations) {
    if (!operation->op->UsesResources()) continue;
    uses_resources = true;
    TAILOR_REFUSE_UNLESS(!operation->is_loaded || (parts.base && parts.keeps_effects && parts.base->uses_resources),
                         "the outputs read a loaded model's state, and would lose the ops that update it; call that "
                         "model, or extract from it");
  }
  if (uses_resources && parts.base && parts.keeps_effects) {
    Operations effects = parts.base->operations;
    std::erase_if(effects, [](const auto& operation) { return !operation->op->UsesResources(); });
    cone = FindCone(parts.outputs, effects, is_input);
  }
  for (const Ref& leaf : cone.leaves) {
    if (!leaf->is_placeholder || is_input(*leaf)) continue;
    TAILOR_REFUSE_UNLESS(parts.open, "the outputs need the placeholder '%s' (%s), which is not among the inputs",
                         leaf->tensor.name.c_str(), leaf->Describe().c_str());
    parts.inputs.push_back(leaf);
  }
  auto made = std::make_shared<Function>();
  made->name = parts.name;
  made->inputs = parts.inputs;
  made->outputs = parts.outputs;
  made->operations = std::move(cone.operations);
  made->debug_metadata = parts.base ? parts.base->debug_metadata : -1;
  TAILOR_TRY(made->Finish());
  NameTensors(parts, *made);
  function = std::move(made);
  return {};
}

Status CheckArgument(const Symbol& parameter, const std::string& name, const Symbol& argument, bool exact) {
  const Shape &wanted = parameter.tensor.signature, &given = argument.tensor.shape;
  bool fits = parameter.tensor.type == argument.tensor.type;
  if (exact && parameter.has_rank() && argument.has_rank()) {
    fits &= wanted.rank() == given.rank();
    for (int axis = 0; fits && axis < wanted.rank(); ++axis) {
      fits = wanted[axis] < 0 || wanted[axis] == given[axis] || argument.tensor.signature[axis] < 0;
    }
  }
  TAILOR_REFUSE_UNLESS(fits, "'%s' must be %s, not %s", name.c_str(), parameter.Describe().c_str(),
                       argument.Describe().c_str());
  const Quantization& quantization = argument.tensor.quantization;
  const bool adopts = argument.tensor.constant && quantization.scales.empty();
  // Old converters left meaningless scales on float tensors.
  TAILOR_REFUSE_UNLESS(adopts || parameter.tensor.type == DataType::kFloat32 ||
                           SameQuantization(parameter.tensor.quantization, quantization),
                       "'%s' has another scale or zero point than the tensor given for it", name.c_str());
  return {};
}

Status CheckArguments(const Function& function, const Refs& arguments, bool exact) {
  TAILOR_REFUSE_UNLESS(arguments.size() == function.inputs.size(), "'%s' takes %zu inputs, not %zu",
                       function.name.c_str(), function.inputs.size(), arguments.size());
  for (size_t i = 0; i < arguments.size(); ++i) {
    const Symbol& parameter = *function.inputs[i];
    TAILOR_REFUSE_UNLESS(arguments[i], "input %zu is absent", i);
    TAILOR_TRY(CheckArgument(parameter, function.names[function.IndexOf(&parameter)], *arguments[i], exact));
  }
  return {};
}

}  // namespace tailor::graph
