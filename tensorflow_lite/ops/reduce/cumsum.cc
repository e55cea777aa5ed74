#include "tensorflow_lite/ops/common/checks.h"
#include "tensorflow_lite/ops/common/shapes.h"
#include "tensorflow_lite/steps/reduce/step.h"

namespace tailor::ops {
namespace {

// One [length, inner] plane. Integers are unsigned here, so that they wrap around.
template <class T>
void Accumulate(const void* source, void* target, Axis axis, bool exclusive, bool reverse) {
  const int64_t start = reverse ? (axis.length - 1) * axis.inner : 0, stride = reverse ? -axis.inner : axis.inner;
  const T* in = static_cast<const T*>(source) + start;
  T* out = static_cast<T*>(target) + start;
  for (int64_t c = 0; c < axis.inner; ++c) out[c] = exclusive ? 0 : in[c];
  for (int64_t i = 1; i < axis.length; ++i, in += stride, out += stride) {
    const T* added = exclusive ? in : in + stride;
    for (int64_t c = 0; c < axis.inner; ++c) out[stride + c] = out[c] + added[c];
  }
}

}  // namespace

Status LowerCumsum(Lowering& op) {
  int position;
  TAILOR_TRY(op.Expect(2, 1));
  TAILOR_TRY(KnownAxis(op, 1, op.input(0)->rank(), position));
  Value *input = op.input(0), *output = op.Output(0, input->shape, input->type);
  const Axis axis = Axis::Of(input->shape, position);
  const bool exclusive = op.option(CumsumOptions::exclusive), reverse = op.option(CumsumOptions::reverse);
  const auto accumulate = input->type == DataType::kFloat32 ? Accumulate<float>
                          : input->type == DataType::kInt32 ? Accumulate<uint32_t>
                                                            : Accumulate<uint64_t>;
  op.Emit("cumulative sum", {input}, {output}, [=](Environment& environment) -> Status {
    const int64_t plane = axis.length * axis.inner * SizeOf(input->type);
    environment.pool.ParallelFor(axis.outer, input->size(), [&](int64_t begin, int64_t end, int) {
      for (int64_t i = begin; i < end; ++i)
        accumulate(input->data + i * plane, output->data + i * plane, axis, exclusive, reverse);
    });
    return {};
  });
  return {};
}

}  // namespace tailor::ops
