// The extremes of bytes and booleans.
#include "tensorflow_lite/kernels/reduce/extremes.h"

#include "tensorflow_lite/ops/reduce/reduction.h"

namespace tailor::ops {

Status LowerByteExtreme(Lowering& op) {
  Reduction reduction;
  TAILOR_TRY(reduction.Read(op));
  Value *input = op.input(0), *output = op.Output(0, reduction.shape, input->type);
  TAILOR_REQUIRE(input->scale() == output->scale() && input->zero_point() == output->zero_point(),
                 "the output must be quantized as the input is");
  const auto& kernels = kernels::Get<kernels::ExtremeKernels>(op.environment.isa);
  const bool is_signed = input->type == DataType::kInt8;
  const kernels::Reduction& kernel = op.node.op != OpCode::REDUCE_MIN && op.node.op != OpCode::REDUCE_ALL
                                         ? (is_signed ? kernels.largest_int8 : kernels.largest_uint8)
                                         : (is_signed ? kernels.smallest_int8 : kernels.smallest_uint8);
  if (op.node.op == OpCode::REDUCE_ALL && reduction.count == 0) {
    op.Emit("fill", {}, {output}, [=](Environment&) -> Status {
      std::memset(output->data, true, output->bytes);
      return {};
    });
  } else {
    reduction.Emit(op, input, {kernel, kernel, input->type}, output);
  }
  return {};
}

}  // namespace tailor::ops
