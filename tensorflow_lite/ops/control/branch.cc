// IF, and STABLEHLO_COMPOSITE, which is a branch that is always taken.
#include "tensorflow_lite/ops/control/callee.h"

namespace tailor::ops {
namespace {

// The condition, if there are two branches, is the last input.
class BranchStep final : public Step {
 public:
  explicit BranchStep(const std::vector<Value*>& arguments) : Step("call", arguments, {}) {}

  Status Run(Environment& environment) override {
    // Calls that nest in pairs take exponential time without a loop.
    TAILOR_TRY(environment.CheckInterrupt());
    const size_t conditions = branches.size() - 1;
    bool first = true;
    if (conditions) TAILOR_TRY(ReadCondition(*inputs.back(), first));
    Callee& branch = branches[!first];
    branch.Begin();
    TAILOR_TRY(branch.Call(std::span(inputs).first(inputs.size() - conditions)));
    for (size_t i = 0; i < outputs.size(); ++i)
      TAILOR_TRY(CopyResult(*branch->output(static_cast<int>(i)), *outputs[i]));
    return {};
  }

  std::vector<Callee> branches;
};

Status LowerBranches(Lowering& op, const std::vector<Value*>& arguments, std::initializer_list<int> subgraphs,
                     Value* condition) {
  auto step = std::make_unique<BranchStep>(arguments);
  if (condition) step->inputs.push_back(condition);
  for (int subgraph : subgraphs) {
    Callee& branch = step->branches.emplace_back();
    TAILOR_TRY(branch.Open(op.environment, subgraph, arguments.size(), op.num_outputs()));
    for (size_t i = 0; i < arguments.size(); ++i) branch->Specialize(static_cast<int>(i), *arguments[i]);
    if (!condition && op.environment.options.rewrite && branch->Inline(op, arguments)) return {};
    TAILOR_TRY(branch.Bind(arguments));
    step->has_effects |= branch.may_have_effects();
  }
  for (int position = 0; position < op.num_outputs(); ++position) {
    const Shape *first = step->branches[0].FixedShape(position), *last = step->branches.back().FixedShape(position);
    step->outputs.push_back(OutputForResult(op, position, first && last && *first == *last ? first : nullptr, first));
  }
  op.Emit(std::move(step));
  return {};
}

}  // namespace

Status LowerIf(Lowering& op) {
  std::vector<Value*> arguments;
  TAILOR_TRY(Arguments(op, 1, arguments));
  const int then = op.option(IfOptions::then_subgraph_index), otherwise = op.option(IfOptions::else_subgraph_index);
  if (!op.input(0)->constant) return LowerBranches(op, arguments, {then, otherwise}, op.input(0));
  bool holds;
  TAILOR_TRY(op.Known(0));
  TAILOR_TRY(ReadCondition(*op.input(0), holds));
  return LowerBranches(op, arguments, {holds ? then : otherwise}, nullptr);
}

Status LowerComposite(Lowering& op) {
  std::vector<Value*> arguments;
  TAILOR_TRY(Arguments(op, 0, arguments));
  return LowerBranches(op, arguments, {op.option(StableHLOCompositeOptions::decomposition_subgraph_index)}, nullptr);
}

}  // namespace tailor::ops
