#include "tensorflow_lite/ops/control/callee.h"
#include "tensorflow_lite/ops/control/lists.h"
#include "tensorflow_lite/ops/control/projections.h"
#include "tensorflow_lite/ops/control/resources.h"

namespace tailor::ops {
namespace {

// outputs[i] is the last value of carried[i]. The other inputs pass through the body, and are never copied.
class LoopStep final : public Step {
 public:
  explicit LoopStep(const std::vector<Value*>& arguments) : Step("while", arguments, {}) {}

  Status Run(Environment& environment) override {
    condition.Begin();
    body.Begin();
    state_ = inputs;
    for (const auto& slot : carried) TAILOR_TRY(Store(*slot, *inputs[slot->position]));
    for (Advance();; Advance()) {
      bool again;
      TAILOR_TRY(condition.Call(state_));
      TAILOR_TRY(ReadCondition(*condition->output(0), again));
      if (!again) break;
      TAILOR_TRY(body.Call(state_));
      for (const auto& slot : carried) TAILOR_TRY(Store(*slot, *body->output(slot->position)));
      TAILOR_TRY(environment.CheckInterrupt());
    }
    for (size_t i = 0; i < carried.size(); ++i) TAILOR_TRY(CopyResult(*state_[carried[i]->position], *outputs[i]));
    return {};
  }

  // Two buffers that take turns, since one result of the body may be another of its arguments.
  struct Slot {
    int position;
    Value buffers[2];
    int current = 0;
  };

  Callee condition, body;
  std::vector<std::unique_ptr<Slot>> carried;

 private:
  static Status Store(Slot& slot, const Value& value) {
    const Value& held = slot.buffers[slot.current];
    const bool updated_in_place =
        held.data && value.data == held.data && value.shape == held.shape && value.type == held.type;
    return updated_in_place ? Status() : CopyValue(value, slot.buffers[slot.current ^= 1]);
  }

  void Advance() {
    for (const auto& slot : carried) state_[slot->position] = &slot->buffers[slot->current];
  }

  std::vector<Value*> state_;
};

}  // namespace

Status LowerWhile(Lowering& op) {
  std::vector<Value*> arguments;
  TAILOR_TRY(Arguments(op, 0, arguments));
  TAILOR_TRY(op.Expect(op.num_inputs(), op.num_inputs()));
  auto step = std::make_unique<LoopStep>(arguments);
  Callee &condition = step->condition, &body = step->body;
  TAILOR_TRY(condition.Open(op.environment, op.option(WhileOptions::cond_subgraph_index), arguments.size(), 1));
  TAILOR_TRY(
      body.Open(op.environment, op.option(WhileOptions::body_subgraph_index), arguments.size(), arguments.size()));
  const Subgraph& graph = body->subgraph();
  bool all_constant = true;
  for (int position = 0; position < op.num_inputs(); ++position) {
    all_constant &= arguments[position]->constant != nullptr;
    if (graph.outputs[position] == graph.inputs[position]) {
      condition->Specialize(position, *arguments[position]);
      body->Specialize(position, *arguments[position]);
      op.Bind(position, arguments[position]);
    } else {
      body->AllowOverwriting(position);
      step->carried.push_back(std::make_unique<LoopStep::Slot>());
      step->carried.back()->position = position;
    }
  }
  if (op.environment.options.rewrite) {
    std::vector<Substitute> substitutes = FindListUpdates(graph);
    TAILOR_TRY(ProjectSequences(op, condition->subgraph(), graph, arguments, substitutes));
    body->UseSubstitutes(std::move(substitutes));
    step->inputs = arguments;
  }
  TAILOR_TRY(condition.Bind(arguments));
  TAILOR_TRY(body.Bind(arguments));
  bool keeps_shapes = true;
  for (const auto& slot : step->carried) {
    const Shape* result = body.FixedShape(slot->position);
    keeps_shapes &= result && *result == arguments[slot->position]->shape;
  }
  for (const auto& slot : step->carried) {
    const Shape* first = &arguments[slot->position]->shape;
    step->outputs.push_back(OutputForResult(op, slot->position, keeps_shapes ? first : nullptr, first));
  }
  // A loop over constants is not folded, since it may never end.
  step->has_effects = all_constant || condition.may_have_effects() || body.may_have_effects();
  op.Emit(std::move(step));
  return {};
}

}  // namespace tailor::ops
