// Older converters pad and resize in float32, between a DEQUANTIZE and a QUANTIZE. Quantizing first moves a quarter of
// the bytes, and brings the two conversions together, where they become a table or cancel.
#include <algorithm>

#include "tensorflow_lite/optimize/schedule.h"
#include "tensorflow_lite/steps/copy.h"
#include "tensorflow_lite/steps/elementwise/step.h"
#include "tensorflow_lite/steps/resize.h"

namespace tailor::optimize {
namespace {

// True if the step fills `result` with elements of one value that is no larger.
bool Spreads(Step& step, Value* result) {
  const auto* resize = step.As<ResizeStep>();
  if (!step.As<CopyStep>() && !(resize && !resize->blends)) return false;
  Value* source = step.inputs[0];
  const auto is_source = [&](Value* input) { return SameMemory(input, source); };
  return SameMemory(step.outputs[0], result) && source->type == result->type && step.outputs[0]->type == result->type &&
         source->bytes <= result->bytes && std::all_of(step.inputs.begin(), step.inputs.end(), is_source);
}

// Swaps the step at `position` with the one that it reads, and returns where it is then; or returns -1.
int MoveUp(Program& program, const Schedule& schedule, int position) {
  auto* step = schedule.At<ElementwiseStep>(position);
  if (!step || step->inputs.size() != 1 || step->outputs.size() != 1) return -1;
  Value *wide = step->inputs[0], *narrow = step->outputs[0];
  const int writer = schedule.Writer(wide);
  if (wide->size() != narrow->size() || wide->bytes <= narrow->bytes || schedule.OnlyReader(wide) != position)
    return -1;
  if (writer < 0 || !Spreads(*program.steps[writer], wide) || !schedule.CanDelay(writer, position)) return -1;

  Step& mover = *program.steps[writer];
  Value *source = mover.inputs[0], *between = program.NewValue(narrow->type, source->shape, narrow->quantization);
  step->formula.size = source->size();
  step->formula.terms.front().value = source;
  step->formula.terms.back().value = between;
  step->Update();
  std::fill(mover.inputs.begin(), mover.inputs.end(), between);
  mover.outputs[0] = program.NewView(narrow, mover.outputs[0]->shape);
  std::swap(program.steps[writer], program.steps[position]);
  return writer;
}

}  // namespace

void NarrowBeforeMoving(Program& program) {
  const Schedule schedule(program);
  for (int position = 0; position < static_cast<int>(program.steps.size()); ++position) {
    for (int at = position; at >= 0;) at = MoveUp(program, schedule, at);
  }
}

}  // namespace tailor::optimize
