// The body of a loop writes a row into its list where that lies. Copying the list on each turn takes quadratic time.
#include <algorithm>

#include "tensorflow_lite/optimize/schedule.h"
#include "tensorflow_lite/steps/update.h"

namespace tailor::optimize {

void UpdateStateInPlace(Program& program) {
  if (!program.is_whole) return;
  // By tensor: the subgraph's inputs that could be overwritten, but for something later that needs them.
  std::vector<bool> needed;
  const auto need = [&](Value* value) {
    const Value* root = value->root();
    if (!root->disposable) return false;
    needed.resize(std::max<size_t>(needed.size(), root->tensor + 1));
    const bool is_new = !needed[root->tensor];
    needed[root->tensor] = true;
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
