#include "tensorflow_lite/steps/reduce/step.h"

#include "tensorflow_lite/core/arithmetic.h"

namespace tailor {

ReduceStep::ReduceStep(Value* input, Value* output, Axis axis, const kernels::Reduction& reduction, float scale)
    : Step(kKind, {input}, {output}),
      axis(axis),
      reduction(reduction),
      scale(scale),
      input_size_(SizeOf(input->type)),
      output_size_(SizeOf(output->type)) {}

Status ReduceStep::Run(Environment& environment) {
  const std::byte* in = inputs[0]->data;
  std::byte* out = outputs[0]->data;
  const auto [outer, length, inner] = axis;
  const int64_t nanoseconds = outer * (2 + length * inner / 32);
  if (inner == 1) {
    environment.pool.ParallelFor(outer, nanoseconds, [&](int64_t begin, int64_t end, int) {
      reduction.rows(in + begin * axis.length * input_size_, end - begin, axis.length, out + begin * output_size_,
                     scale);
    });
    return {};
  }
  constexpr int64_t kWidth = 256;
  const int64_t strips = DivideUp(inner, kWidth);
  environment.pool.ParallelFor(outer * strips, nanoseconds, [&](int64_t begin, int64_t end, int) {
    for (int64_t part = begin; part < end; ++part) {
      const int64_t plane = part / strips, column = part % strips * kWidth;
      reduction.columns(in + (plane * axis.length * axis.inner + column) * input_size_, axis.length, axis.inner,
                        Least(kWidth, axis.inner - column), out + (plane * axis.inner + column) * output_size_, scale);
    }
  });
  return {};
}

}  // namespace tailor
