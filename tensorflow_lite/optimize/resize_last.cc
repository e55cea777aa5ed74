// A 1x1 convolution of an enlarged image is the enlarged convolution of the image, which has fewer pixels. Where pixels
// are blended this rounds differently, so it is done for floats alone.
#include "tensorflow_lite/optimize/schedule.h"
#include "tensorflow_lite/optimize/windows.h"
#include "tensorflow_lite/steps/resize.h"

namespace tailor::optimize {

void ResizeAfterConvolving(Program& program) {
  constexpr double kResizeCost = 16;  // of an element, in multiplies
  const Schedule schedule(program);
  for (int position = 0; position < static_cast<int>(program.steps.size()); ++position) {
    LinearStep* convolution = ConvolutionAt(program, position);
    if (!convolution || !PicksPixels(*convolution) || convolution->inputs.size() > 1) continue;
    Value *large = convolution->input(), *result = convolution->output();
    const int writer = schedule.Writer(large);
    auto* resize = schedule.At<ResizeStep>(writer);
    if (!resize || schedule.OnlyReader(large) != position || !(resize->outputs[0]->shape == large->shape) ||
        result->shape[1] != large->shape[1] || result->shape[2] != large->shape[2] ||
        resize->clamp.min != Clamp().min || resize->clamp.max != Clamp().max ||
        resize->outputs[0]->type != large->type || (resize->blends && large->type != DataType::kFloat32)) {
      continue;
    }
    Shape shape = resize->inputs[0]->shape;
    const double saved = 1 - static_cast<double>(shape.size()) / large->size();
    if (saved <= 0 || saved * convolution->weights->size() <= kResizeCost * (result->shape[3] - shape[3])) continue;

    convolution->inputs[0] = ViewLike(program, resize->inputs[0], *large, shape);
    shape.Set(3, result->shape[3]);
    convolution->outputs[0] = resize->inputs[0] = program.NewValue(result->type, shape, result->quantization);
    resize->outputs[0] = result;
    if (resize->blends) std::swap(resize->clamp, convolution->clamp);
    std::swap(program.steps[writer], program.steps[position]);
  }
}

}  // namespace tailor::optimize
