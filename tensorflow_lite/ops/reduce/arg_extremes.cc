// ARG_MAX and ARG_MIN.
#include <algorithm>

#include "tensorflow_lite/core/arithmetic.h"
#include "tensorflow_lite/kernels/reduce/extremes.h"
#include "tensorflow_lite/ops/common/shapes.h"
#include "tensorflow_lite/steps/reduce/step.h"

namespace tailor::ops {
namespace {

constexpr int64_t kBatch = 256;

class FindStep final : public Step {
 public:
  FindStep(Value* input, Value* output, Axis axis, bool smallest, const kernels::ExtremeKernels& kernels)
      : Step("find extreme", {input}, {output}),
        axis_(axis),
        smallest_(smallest),
        find_(input->type == DataType::kFloat32 ? kernels.find_float
              : input->type == DataType::kInt32 ? kernels.find_int32
              : input->type == DataType::kInt8  ? kernels.find_int8
                                                : kernels.find_uint8) {}

  Status Run(Environment& environment) override {
    const int64_t results = axis_.outer * axis_.inner;
    environment.pool.ParallelFor(results, results * (2 + axis_.length / 16), [&](int64_t begin, int64_t end, int) {
      while (begin < end) begin += FindBatch(begin, Least(kBatch, end - begin));
    });
    return {};
  }

 private:
  // Writes up to `count` results, and returns how many.
  int64_t FindBatch(int64_t first, int64_t count) const {
    const Value &input = *inputs[0], &output = *outputs[0];
    int32_t narrow[kBatch];
    int32_t* positions = output.type == DataType::kInt32 ? output.as<int32_t>() + first : narrow;
    const int64_t column = first % axis_.inner;
    const std::byte* in = input.data + ((first - column) * axis_.length + column) * SizeOf(input.type);
    if (axis_.inner == 1) {
      find_.in_rows(in, count, axis_.length, positions, smallest_);
    } else {
      count = Least(count, axis_.inner - column);
      find_.in_columns(in, axis_.length, axis_.inner, count, positions, smallest_);
    }
    if (positions == narrow) std::copy_n(narrow, count, output.as<int64_t>() + first);
    return count;
  }

  const Axis axis_;
  const bool smallest_;
  const kernels::Finder& find_;
};

}  // namespace

Status LowerArgExtreme(Lowering& op) {
  int axis;
  TAILOR_TRY(op.Expect(2, 1));
  Value* input = op.input(0);
  TAILOR_TRY(KnownAxis(op, 1, input->rank(), axis));
  const Shape shape = WithoutAxis(input->shape, axis);
  TAILOR_REQUIRE(input->shape[axis] > 0 || shape.size() == 0, "axis %d is empty", axis);
  const DataType type = op.declared_output(0).type == DataType::kInt64 ? DataType::kInt64 : DataType::kInt32;
  op.Emit(std::make_unique<FindStep>(input, op.Output(0, shape, type), Axis::Of(input->shape, axis),
                                     op.node.op == OpCode::ARG_MIN,
                                     kernels::Get<kernels::ExtremeKernels>(op.environment.isa)));
  return {};
}

}  // namespace tailor::ops
