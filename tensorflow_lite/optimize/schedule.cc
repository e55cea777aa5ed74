#include "tensorflow_lite/optimize/schedule.h"

#include <algorithm>

namespace tailor::optimize {

Schedule::Schedule(Program& program) : Uses(program), program_(program), effects_before_(program.steps.size() + 1) {
  for (size_t position = 0; position < program.steps.size(); ++position) {
    effects_before_[position + 1] = effects_before_[position] + program.steps[position]->has_effects;
  }
}

bool Schedule::CanDelay(int from, int to) const {
  const Step& step = *program_.steps[from];
  if (step.has_effects) return false;
  // Only a step with effects writes outside the arena, and within it memory with one writer is written once.
  for (Value* input : step.inputs) {
    const Value* root = input->root();
    const bool stays =
        root->in_arena && program_.Owns(root) ? Writer(input) >= 0 : effects_before_[from] == effects_before_[to];
    if (!input->constant && !stays) return false;
  }
  return true;
}

Value* ViewLike(Program& program, Value* base, const Value& like, const Shape& shape, size_t offset) {
  // The types have one size.
  Value* view = program.NewView(base, shape, offset);
  view->type = like.type;
  view->quantization = like.quantization;
  return view;
}

void InheritNodes(Step& step, const Step& other) {
  for (int node : other.nodes) {
    const auto place = std::lower_bound(step.nodes.begin(), step.nodes.end(), node);
    if (place == step.nodes.end() || *place != node) step.nodes.insert(place, node);
  }
}

}  // namespace tailor::optimize
