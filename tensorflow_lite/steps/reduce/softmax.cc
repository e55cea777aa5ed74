#include "tensorflow_lite/steps/reduce/softmax.h"

#include "tensorflow_lite/kernels/copy.h"

namespace tailor {
namespace {

using kernels::Softmax;

// Rows as short as a pixel's classes would idle most lanes, so they are dealt out to planes and taken as columns.
constexpr int64_t kShortRow = 8, kPlane = 256, kPlaneBytes = kShortRow * kPlane * sizeof(float);

}  // namespace

SoftmaxStep::SoftmaxStep(Value* input, Value* output, const Softmax& kernels, const kernels::SoftmaxParams& params)
    : Step(kKind, {input}, {output}),
      axis(Axis::Of(input->shape, input->rank() - 1)),
      kernels_(kernels),
      params_(params),
      input_size_(SizeOf(input->type)),
      output_size_(SizeOf(output->type)) {
  reusable_inputs = 1;
}

Status SoftmaxStep::Prepare(Program& program) {
  const bool float_pairs = axis.length == 2 && input_size_ == 4;  // they have a kernel of their own
  as_planes_ = axis.inner == 1 && axis.length <= kShortRow && axis.outer >= 8 && !float_pairs;
  const int64_t kept = axis.length * (axis.inner > 1 ? Softmax::kWidestVector : 1);
  return program.environment.ReserveScratch(Softmax::ScratchBytes(kept) + (as_planes_ ? 2 * kPlaneBytes : 0));
}

Status SoftmaxStep::Run(Environment& environment) {
  constexpr int64_t kWidth = 64;
  const int64_t strips = DivideUp(axis.inner, kWidth), plane = axis.length * axis.inner;
  const int64_t nanoseconds = axis.outer * (2 + plane / 6);
  environment.pool.ParallelFor(axis.outer * strips, nanoseconds, [&](int64_t begin, int64_t end, int thread) {
    std::byte* scratch = environment.scratch(thread);
    const auto in = [&](int64_t element) { return inputs[0]->data + element * input_size_; };
    const auto out = [&](int64_t element) { return outputs[0]->data + element * output_size_; };
    if (as_planes_) {
      for (; begin < end; begin += kPlane) {
        RunAsPlanes(in(begin * plane), Least(kPlane, end - begin), out(begin * plane), scratch);
      }
    } else if (axis.inner == 1) {
      kernels_.rows(in(begin * plane), end - begin, plane, out(begin * plane), params_,
                    reinterpret_cast<float*>(scratch));
    } else {
      for (; begin < end; ++begin) {
        const int64_t column = begin % strips * kWidth, first = begin / strips * plane + column;
        kernels_.columns(in(first), axis.length, axis.inner, Least(kWidth, axis.inner - column), out(first), params_,
                         reinterpret_cast<float*>(scratch));
      }
    }
  });
  return {};
}

void SoftmaxStep::RunAsPlanes(const std::byte* in, int64_t rows, std::byte* out, std::byte* scratch) const {
  std::byte *planes = scratch, *results = scratch + kPlaneBytes;
  const int64_t from = input_size_, to = output_size_;
  const kernels::CopyKernel deal = kernels::RowCopier(from), collect = kernels::RowCopier(to);
  for (int64_t k = 0; k < axis.length; ++k) {
    deal(in + k * from, planes + k * kPlane * from, {rows, axis.length * from, from}, {});
  }
  kernels_.columns(planes, axis.length, kPlane, rows, results, params_,
                   reinterpret_cast<float*>(results + kPlaneBytes));
  for (int64_t k = 0; k < axis.length; ++k) {
    collect(results + k * kPlane * to, out + k * to, {rows, to, axis.length * to}, {});
  }
}

}  // namespace tailor
