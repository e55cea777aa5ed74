// TensorFlow writes a dilated convolution as a plain one between SPACE_TO_BATCH_ND and BATCH_TO_SPACE_ND, and its
// converter does not always put that back.
#include "tensorflow_lite/optimize/schedule.h"
#include "tensorflow_lite/optimize/windows.h"
#include "tensorflow_lite/steps/blocks.h"

namespace tailor::optimize {
namespace {

bool Does(const CopyStep& copy, Piece piece) {
  piece.Simplify();
  return copy.pieces.size() == 1 && copy.pieces[0] == piece;
}

bool IsPlain(const WindowAxis& axis, int64_t outputs, int64_t inputs) {
  return axis.stride == 1 && axis.dilation == 1 && axis.padding == 0 && outputs + axis.size - 1 == inputs;
}

}  // namespace

void DilateConvolutions(Program& program) {
  const Schedule schedule(program);
  for (int position = 0; position < static_cast<int>(program.steps.size()); ++position) {
    LinearStep* step = ConvolutionAt(program, position);
    if (!step || step->general_method || MeasuresImages(*step) || step->inputs.size() > 1) continue;
    Value *input = step->input(), *output = step->output();
    const int from = schedule.Writer(input), to = schedule.OnlyReader(output);
    const auto *dealing = schedule.At<CopyStep>(from), *collecting = schedule.At<CopyStep>(to);
    if (!dealing || !collecting || !SameMemory(dealing->output(), input) ||
        !SameMemory(collecting->inputs[0], output) || !IsPlain(step->window.y, output->shape[1], input->shape[1]) ||
        !IsPlain(step->window.x, output->shape[2], input->shape[2]) || !schedule.CanDelay(from, position)) {
      continue;
    }
    // A sequence of three dimensions is one pixel wide or high, as the convolution has it.
    Value* space = dealing->inputs[0];
    if (space->rank() < 3 || space->bytes != input->bytes || space->type != input->type ||
        collecting->output()->type != output->type)
      continue;
    const bool is_row = space->rank() == 3 && input->shape[1] == 1;
    const Shape image = space->rank() == 4 ? space->shape
                        : is_row           ? Shape{space->shape[0], 1, space->shape[1], space->shape[2]}
                                           : Shape{space->shape[0], space->shape[1], 1, space->shape[2]};
    const int y = image[1] / input->shape[1], x = image[2] / input->shape[2];
    if (image.size() != input->size() || image[3] != input->shape[3] || image[1] % input->shape[1] ||
        image[2] % input->shape[2])
      continue;
    const Shape result = {image[0], int64_t{output->shape[1]} * y, int64_t{output->shape[2]} * x, output->shape[3]};
    if (!Does(*dealing, SpaceToBatch(image, y, x)) || !Does(*collecting, BatchToSpace(result, y, x))) continue;

    step->window.y.dilation = y;
    step->window.x.dilation = x;
    step->inputs[0] = ViewLike(program, space, *input, image);
    step->outputs[0] = ViewLike(program, collecting->output(), *output, result);
    InheritNodes(*step, *dealing);
    InheritNodes(*step, *collecting);
    program.steps[to].reset();
  }
}

}  // namespace tailor::optimize
