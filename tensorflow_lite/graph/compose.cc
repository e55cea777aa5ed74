#include "tensorflow_lite/graph/compose.h"

#include <algorithm>

#include "tensorflow_lite/graph/attributes.h"

namespace tailor::graph {
namespace {

// An empty FlexBuffer map. LiteRT reads a composite's attributes without checking that it has any.
constexpr char kNoAttributes[] = {0, 0, 1, 0, 0x24, 1};

// The output keeps the input's shape in every trial, so it needs no inference.
Status Pass(Context& context, const Ref& input, Ref& output, bool stops_gradient, Operations after) {
  std::shared_ptr<Operator> op;
  Refs shape(1), outputs;
  if (input->is_static()) {
    const Shape& dimensions = input->tensor.shape;
    std::shared_ptr<Symbol> constant;
    TAILOR_TRY(MakeValue(DataType::kInt32, {dimensions.rank()}, dimensions.begin(), 4 * dimensions.rank(), constant));
    shape[0] = constant;
  } else {
    TAILOR_TRY(MakeOperator(OpCode::SHAPE, {}, op));
    TAILOR_TRY(context.Apply(op, {input}, shape));
  }
  TAILOR_TRY(MakeOperator(OpCode::RESHAPE, {}, op));
  op->stops_gradient = stops_gradient;
  op->results = {{input->tensor.type, input->tensor.quantization}};
  std::vector<Symbol> like(1);
  like[0].CopyShape(*input);
  TAILOR_TRY(context.Apply(op, {input, shape[0]}, outputs, {&like, true, std::move(after)}));
  output = outputs[0];
  return {};
}

// A plain array takes on the quantization of the tensor that it stands for.
Ref Adopted(const Symbol& parameter, const Ref& argument) {
  const Quantization& quantization = parameter.tensor.quantization;
  const bool adopts = parameter.tensor.type != DataType::kFloat32 && argument->tensor.constant &&
                      argument->tensor.quantization.scales.empty() && !quantization.scales.empty();
  if (!adopts) return argument;
  auto adopted = std::make_shared<Symbol>(*argument);
  adopted->tensor.quantization = quantization;
  return adopted;
}

// Applies a function's operations again. `copies` holds, by index, the tensors that are decided already.
class Replay {
 public:
  Replay(Context& context, const Function& function, Refs& copies, bool eager)
      : context_(context), function_(function), copies_(copies), eager_(eager) {}

  Status Run(Refs& results) {
    const std::string caller = context_.Source();
    for (const auto& operation : function_.operations) {
      const std::string& source = operation->source;
      const Context::Scope scope(
          context_, source.empty() || caller.empty() ? source + caller : source + ", called from " + caller, !eager_);
      TAILOR_TRY(Apply(*operation));
    }
    const Context::Scope scope(context_, caller, !eager_);
    results.clear();
    for (const Ref& output : function_.outputs) {
      Ref& result = results.emplace_back(CopyOf(output));
      if (!effects_.empty()) TAILOR_TRY(Pass(context_, Ref(result), result, false, effects_));
    }
    return {};
  }

 private:
  Ref CopyOf(const Ref& symbol) {
    if (!symbol) return nullptr;
    Ref& copy = copies_[function_.IndexOf(symbol.get())];
    if (copy) return copy;
    if (!symbol->tensor.is_variable && (!eager_ || symbol->is_eager || !symbol->tensor.constant)) return copy = symbol;
    // Each use of a function has variables of its own.
    auto own = std::make_shared<Symbol>(*symbol);
    own->is_eager = !symbol->tensor.is_variable;
    return copy = own;
  }

  Status Apply(const Operation& operation) {
    Refs inputs, outputs;
    std::vector<Symbol> like = operation.outputs;
    Pattern pattern{&like, true};
    for (const Ref& input : operation.inputs) {
      inputs.push_back(CopyOf(input));
      pattern.has_shapes &= !input || SameShapes(*input, *inputs.back());
    }
    for (size_t i = 0; i < like.size(); ++i) {
      like[i].tensor.name = function_.names[function_.IndexOf(&operation.outputs[i])];
    }
    std::shared_ptr<const Operation> made;
    pattern.made = &made;
    TAILOR_TRY(context_.Apply(operation.op, inputs, outputs, pattern));
    if (made && operation.op->UsesResources()) effects_.push_back(std::move(made));
    for (size_t i = 0; i < outputs.size(); ++i) {
      Ref& copy = copies_[function_.IndexOf(&operation.outputs[i])];
      if (!copy) copy = outputs[i];
    }
    return {};
  }

  Context& context_;
  const Function& function_;
  Refs& copies_;
  const bool eager_;
  Operations effects_;
};

bool Suits(const Function& function, const Refs& parameters) {
  return std::equal(parameters.begin(), parameters.end(), function.inputs.begin(),
                    [](const Ref& a, const Ref& b) { return SameShapes(*a, *b); });
}

// A copy for one set of shapes, in the form that LiteRT's control flow needs: each output is a tensor of its own that a
// node writes. Only the body of a loop may pass an input on, in its own position. A signature never shares the copy.
Status MakeCallee(Context& context, const Function& function, const Refs& arguments, bool is_body,
                  FunctionRef& callee) {
  TAILOR_TRY(CheckArguments(function, arguments, false));
  FunctionParts parts{function.name};
  for (size_t i = 0; i < arguments.size(); ++i) {
    const auto parameter = PlaceholderLike(*Adopted(*function.inputs[i], arguments[i]));
    parameter->tensor.name = function.names[function.IndexOf(function.inputs[i].get())];
    parts.inputs.push_back(parameter);
  }
  if (const std::lock_guard lock(function.mutex);
      !is_body && function.callee && Suits(*function.callee, parts.inputs)) {
    callee = function.callee;
    return {};
  }
  // The copy serves every call site, so it names none.
  const Context::Scope scope(context, "", true);
  TAILOR_TRY(Inline(context, function, parts.inputs, parts.outputs));
  std::unordered_set<const Symbol*> seen;
  for (size_t i = 0; i < parts.outputs.size(); ++i) {
    Ref& output = parts.outputs[i];
    if (is_body && i < parts.inputs.size() && output == parts.inputs[i]) continue;
    if (!output->producer || !seen.insert(output.get()).second) TAILOR_TRY(Identity(context, Ref(output), output));
  }
  TAILOR_TRY(MakeFunction(std::move(parts), callee));
  if (const std::lock_guard lock(function.mutex); !is_body) function.callee = callee;
  return {};
}

Status MakeCaller(OpCode code, const Attributes& attributes, std::vector<FunctionRef> callees,
                  std::shared_ptr<Operator>& op) {
  TAILOR_TRY(MakeOperator(code, attributes, op));
  const Function& last = *callees.back();
  TAILOR_REFUSE_UNLESS(!last.outputs.empty(), "'%s' has no outputs", last.name.c_str());
  for (const Ref& output : last.outputs) op->results.push_back({output->tensor.type, output->tensor.quantization});
  op->callees = std::move(callees);
  return {};
}

Refs AdoptedArguments(const Function& function, Refs arguments) {
  for (size_t i = 0; i < arguments.size(); ++i) arguments[i] = Adopted(*function.inputs[i], arguments[i]);
  return arguments;
}

Status CheckCondition(const Symbol& condition) {
  TAILOR_REFUSE_UNLESS(
      condition.tensor.type == DataType::kBool && (!condition.is_static() || condition.tensor.shape.size() == 1),
      "the condition must be one bool, not %s", condition.Describe().c_str());
  return {};
}

Status CheckSameTypes(const Refs& expected, const Refs& given, const char* what) {
  TAILOR_REFUSE_UNLESS(expected.size() == given.size(), "%s gives %zu tensors, where %zu are needed", what,
                       given.size(), expected.size());
  for (size_t i = 0; i < given.size(); ++i) {
    TAILOR_TRY(CheckArgument(*expected[i], Format("output %zu of %s", i, what), *given[i], false));
  }
  return {};
}

}  // namespace

Status Identity(Context& context, const Ref& input, Ref& output, bool stops_gradient) {
  return Pass(context, input, output, stops_gradient, {});
}

Status Inline(Context& context, const Function& function, const Refs& arguments, Refs& results) {
  TAILOR_TRY(CheckArguments(function, arguments, false));
  Refs copies(function.tensors.size());
  for (size_t i = 0; i < arguments.size(); ++i) {
    copies[function.IndexOf(function.inputs[i].get())] = Adopted(*function.inputs[i], arguments[i]);
  }
  return Replay(context, function, copies, context.RunsEagerly(arguments) && !function.has_state).Run(results);
}

Status Replace(Context& context, const Function& function, Refs& copies, FunctionRef& copy) {
  FunctionParts parts{.name = function.name, .open = true};
  for (size_t index = 0; index < copies.size(); ++index) {
    if (!copies[index]) continue;
    const Symbol& replaced = *function.tensors[index];
    TAILOR_TRY(CheckArgument(replaced, function.names[index], *copies[index], replaced.tensor.constant != nullptr));
    if (!copies[index]->is_eager) continue;
    const auto constant = context.Stage(*Adopted(replaced, copies[index]));
    constant->tensor.name = function.names[index];
    copies[index] = constant;
  }
  const auto is_input = [&](const Symbol& symbol) {
    const int found = function.IndexOf(&symbol);
    return found != kNoTensor && function.IsInput(found);
  };
  std::unordered_set<const Operation*> searched;  // replacements may share much
  std::unordered_set<const Symbol*> listed;
  const auto is_boundary = [&](const Symbol& symbol) { return is_input(symbol) || searched.contains(symbol.producer); };
  for (const Ref& input : function.inputs) {
    Ref& replacement = copies[function.IndexOf(input.get())];
    if (!replacement) replacement = input;
    const Cone cone = FindCone({replacement}, {}, is_boundary);
    for (const auto& operation : cone.operations) searched.insert(operation.get());
    for (const Ref& leaf : cone.leaves) {
      if ((leaf->is_placeholder || is_input(*leaf)) && listed.insert(leaf.get()).second) parts.inputs.push_back(leaf);
    }
  }
  parts.base = &function;
  TAILOR_TRY(Replay(context, function, copies, false).Run(parts.outputs));
  for (size_t i = 0; i < parts.outputs.size(); ++i) {
    parts.output_names.push_back(function.names[function.IndexOf(function.outputs[i].get())]);
  }
  parts.keeps_effects = false;
  return MakeFunction(std::move(parts), copy);
}

Status Call(Context& context, const FunctionRef& function, const Refs& arguments, Refs& results) {
  const bool eager = context.RunsEagerly(arguments);
  if (eager) {
    TAILOR_TRY(RunFunction(*function, context.settings, arguments, results));
    if (context.tapes.empty()) return {};
  }
  FunctionRef callee = function;
  if (!eager) TAILOR_TRY(MakeCallee(context, *function, arguments, false, callee));
  std::shared_ptr<Operator> op;
  TAILOR_TRY(MakeCaller(OpCode::STABLEHLO_COMPOSITE,
                        {{"name", "tailor.call." + function->name},
                         {"composite_attributes", std::string(kNoAttributes, sizeof kNoAttributes)}},
                        {callee}, op));
  if (eager) {
    context.Remember(op, arguments, results);
    return {};
  }
  std::vector<Symbol> like(callee->outputs.size());
  for (size_t i = 0; i < like.size(); ++i) like[i].CopyShape(*callee->outputs[i]);
  const bool has_shapes = std::all_of(like.begin(), like.end(), [](const Symbol& output) { return output.has_rank(); });
  const Context::Scope scope(context, context.Source(), true);
  return context.Apply(op, AdoptedArguments(*function, arguments), results, {&like, has_shapes});
}

Status While(Context& context, const FunctionRef& condition, const FunctionRef& body, const Refs& state,
             Refs& results) {
  std::vector<FunctionRef> callees(2);
  TAILOR_TRY(MakeCallee(context, *condition, state, false, callees[0]));
  TAILOR_TRY(MakeCallee(context, *body, state, true, callees[1]));
  TAILOR_REFUSE_UNLESS(callees[0]->outputs.size() == 1, "the condition must be one bool, not %zu tensors",
                       callees[0]->outputs.size());
  TAILOR_TRY(CheckCondition(*callees[0]->outputs[0]));
  TAILOR_TRY(CheckSameTypes(callees[1]->inputs, callees[1]->outputs, "the loop's body"));
  std::shared_ptr<Operator> op;
  TAILOR_TRY(MakeCaller(OpCode::WHILE, {}, std::move(callees), op));
  return context.Apply(op, AdoptedArguments(*body, state), results);
}

Status If(Context& context, const Ref& condition, const FunctionRef& then, const FunctionRef& otherwise,
          const Refs& arguments, Refs& results) {
  TAILOR_TRY(CheckCondition(*condition));
  std::vector<FunctionRef> callees(2);
  TAILOR_TRY(MakeCallee(context, *then, arguments, false, callees[0]));
  TAILOR_TRY(MakeCallee(context, *otherwise, arguments, false, callees[1]));
  TAILOR_TRY(CheckSameTypes(callees[0]->outputs, callees[1]->outputs, "the second branch"));
  std::shared_ptr<Operator> op;
  TAILOR_TRY(MakeCaller(OpCode::IF, {}, std::move(callees), op));
  Refs inputs = AdoptedArguments(*then, arguments);
  inputs.insert(inputs.begin(), condition);
  return context.Apply(op, inputs, results);
}

Refs FindCaptures(const Context& context, const Refs& parameters, const Refs& outputs, uint64_t serial) {
  std::unordered_set<const Symbol*> own;
  for (const Ref& parameter : parameters) own.insert(parameter.get());
  Refs leaves = FindCone(outputs, {}, [&](const Symbol& symbol) { return symbol.serial < serial; }).leaves;
  std::erase_if(leaves, [&](const Ref& leaf) {
    if (own.contains(leaf.get()) || !leaf->is_plain()) return true;
    if (leaf->is_eager) return !context.IsTracked(leaf.get());
    if (leaf->producer || leaf->is_placeholder) return false;
    return !leaf->tensor.constant || leaf->tensor.type != DataType::kFloat32 || leaf->serial >= serial;
  });
  return leaves;
}

}  // namespace tailor::graph
