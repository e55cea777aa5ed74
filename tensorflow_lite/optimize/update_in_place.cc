// The body of a loop writes a row into its list where that lies. Copying the list on each turn takes quadratic time.
#include <algorithm>

#include "tensorflow_lite/optimize/schedule.h"
#include "tensorflow_lite/steps/update.h"

namespace tailor::optimize {

void UpdateStateInPlace(Program& program) {
  if (!program.is_whole) return;
  // The subgraph's inputs that may be overwritten, but for something later that needs them.
  std::vector<Value*> needed;
  const auto need = [&](Value* value) {
    Value* root = value->root();
    const bool is_new = root->disposable && std::ranges::find(needed, root) == needed.end();
    if (is_new) needed.push_back(root);
    return is_new;
  };
  for (const auto& value : program.values) {
    if (value->kept) need(value.get());
  }
  for (size_t position = program.steps.size(); position-- > 0;) {
    Step& step = *program.steps[position];
    bool is_last_use = false;
    for (size_t i = step.inputs.size(); i-- > 0;) is_last_use = need(step.inputs[i]);
    if (step.kind != kUpdate || !is_last_use || !step.outputs[0]->in_arena) continue;
    Value* state = step.inputs[0];
    if (SameMemory(state, state->root())) MakeView(step.outputs[0], state, 0);
  }
}

}  // namespace tailor::optimize
