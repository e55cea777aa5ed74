// A copy of adjacent elements becomes a view of them.
#include "tensorflow_lite/optimize/schedule.h"
#include "tensorflow_lite/steps/copy.h"

namespace tailor::optimize {

void DropPlainCopies(Program& program) {
  const Schedule schedule(program);
  for (int position = 0; position < static_cast<int>(program.steps.size()); ++position) {
    const auto* copy = schedule.At<CopyStep>(position);
    if (!copy || !copy->IsView()) continue;
    const size_t offset = copy->pieces[0].from * SizeOf(copy->output()->type);
    if (schedule.Alias(copy->output(), copy->inputs[0], offset, position)) program.steps[position].reset();
  }
}

}  // namespace tailor::optimize
