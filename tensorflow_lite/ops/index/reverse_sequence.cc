#include "tensorflow_lite/core/arithmetic.h"
#include "tensorflow_lite/kernels/copy.h"
#include "tensorflow_lite/ops/common/checks.h"
#include "tensorflow_lite/steps/indices.h"

namespace tailor::ops {

Status LowerReverseSequence(Lowering& op) {
  TAILOR_TRY(op.Expect(2, 1));
  Value *input = op.input(0), *lengths = op.input(1);
  const Shape& shape = input->shape;
  int time_axis, batch_axis;
  TAILOR_TRY(ResolveAxis(op.option(ReverseSequenceOptions::seq_dim), shape.rank(), time_axis));
  TAILOR_TRY(ResolveAxis(op.option(ReverseSequenceOptions::batch_dim), shape.rank(), batch_axis));
  TAILOR_REQUIRE(time_axis != batch_axis, "the sequence and the batch must lie along different axes");
  TAILOR_TRY(ExpectIndices(*lengths, "the lengths"));
  const int64_t steps = shape[time_axis], batch = shape[batch_axis];
  TAILOR_REQUIRE(lengths->size() == batch, "there must be a length for each of %d sequences", shape[batch_axis]);
  Value* output = op.Output(0, shape, input->type);
  const auto stride_of = [&](int axis) { return shape.Product(axis + 1, shape.rank()) * int64_t(SizeOf(input->type)); };
  const int64_t step = stride_of(time_axis), batch_stride = stride_of(batch_axis), row = Least(step, batch_stride);
  op.Emit("reverse sequences", {input, lengths}, {output}, [=](Environment&) -> Status {
    const kernels::CopyKernel copy = kernels::RowCopier(row);
    for (int64_t block = 0; block < static_cast<int64_t>(output->bytes); block += steps * step) {
      for (int64_t first = block; first < block + step; first += row) {
        const int64_t length = IndexAt(*lengths, first / batch_stride % batch);
        TAILOR_REQUIRE(length >= 0 && length <= steps, "a sequence of %lld steps has the length %lld",
                       static_cast<long long>(steps), static_cast<long long>(length));
        const int64_t rest = first + length * step;
        if (length > 0) copy(input->data + rest - step, output->data + first, {length, -step, step}, {row, 1, 1});
        if (length < steps) copy(input->data + rest, output->data + rest, {steps - length, step, step}, {row, 1, 1});
      }
    }
    return {};
  });
  return {};
}

}  // namespace tailor::ops
