#include "tensorflow_lite/optimize/schedule.h"

#include <algorithm>

namespace tailor::optimize {

Schedule::Schedule(Program& program) : Uses(program), program_(program), effects_before_(program.steps.size() + 1) {
  for (size_t position = 0; position < program.steps.size(); ++position) {
    effects_before_[position + 1] = effects_before_[position] + program.steps[position]->has_effects;
  }
}

// Only a step with effects writes outside the arena, and within it memory with one writer is written once.
bool Schedule::Stays(Value* value, int from, int to) const {
  const Value* root = value->root();
  if (root->in_arena && program_.Owns(root)) return Writer(value) >= 0;
  return value->constant || effects_before_[from] == effects_before_[to];
}

bool Schedule::CanDelay(int from, int to) const {
  const Step& step = *program_.steps[from];
  return !step.has_effects &&
         std::all_of(step.inputs.begin(), step.inputs.end(), [&](Value* input) { return Stays(input, from, to); });
}

bool Schedule::Alias(Value* copy, Value* original, size_t offset, int position) const {
  if (!copy->in_arena || !program_.Owns(copy) || Writer(copy) != position || original->constant) return false;
  // What is kept must outlast the next change of an input.
  const Value* root = original->root();
  if (copy->kept && !(root->in_arena && program_.Owns(root))) return false;
  if (!Stays(original, position, static_cast<int>(program_.steps.size()))) return false;
  MakeView(copy, original, offset);
  return true;
}

void MakeView(Value* value, Value* base, size_t offset) {
  value->offset = base->root_offset() + offset;
  value->base = base->root();
  value->in_arena = false;
  if (value->kept && value->base->in_arena) value->base->kept = true;
}

Value* ViewLike(Program& program, Value* base, const Value& like, const Shape& shape, size_t offset) {
  // The types have one size.
  Value* view = program.NewView(base, shape, offset);
  view->type = like.type;
  view->quantization = like.quantization;
  return view;
}

void InheritNodes(Step& step, const Step& other) {
  constexpr size_t kMaxNodes = 256;  // a list that grew with each link of a chain would take quadratic time
  for (int node : other.nodes) {
    if (step.nodes.size() == kMaxNodes) break;
    const auto place = std::lower_bound(step.nodes.begin(), step.nodes.end(), node);
    if (place == step.nodes.end() || *place != node) step.nodes.insert(place, node);
  }
}

}  // namespace tailor::optimize
