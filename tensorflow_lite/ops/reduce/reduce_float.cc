#include "tensorflow_lite/kernels/reduce/float.h"
#include "tensorflow_lite/ops/reduce/reduction.h"

namespace tailor::ops {

Status LowerFloatReduce(Lowering& op) {
  Reduction reduction;
  TAILOR_TRY(reduction.Read(op));
  const auto& kernels = kernels::Get<kernels::FloatReduceKernels>(op.environment.isa);
  const kernels::Reduction& kernel = op.node.op == OpCode::REDUCE_MAX   ? kernels.largest
                                     : op.node.op == OpCode::REDUCE_MIN ? kernels.smallest
                                                                        : kernels.sum;
  const float scale = op.node.op == OpCode::MEAN && reduction.count ? 1 / static_cast<float>(reduction.count) : 1;
  reduction.Emit(op, op.input(0), {kernel, kernel, DataType::kFloat32, scale},
                 op.Output(0, reduction.shape, DataType::kFloat32));
  return {};
}

}  // namespace tailor::ops
