#include "tensorflow_lite/ops/common/blockwise.h"

namespace tailor::ops {

Status BlockScales(Lowering& op, const Value& value, Value*& scales) {
  const Quantization& quantization = *value.quantization;
  const Tensor& blocks = op.subgraph.tensors[quantization.block_scales];
  TAILOR_REQUIRE(value.shape.Product(1, value.rank()) % quantization.block_size == 0,
                 "the rows of %s are not whole blocks", value.Describe().c_str());
  TAILOR_REQUIRE(quantization.block_zero_points == kNoTensor, "zero points for blocks are not supported");
  TAILOR_REQUIRE(blocks.constant && !blocks.sparsity && blocks.shape.size() == value.size() / quantization.block_size &&
                     (blocks.type == DataType::kFloat16 || blocks.type == DataType::kFloat32),
                 "%s must have a constant float16 or float32 scale for each block", value.Describe().c_str());
  scales = op.program.NewConstant(blocks.type, blocks.shape, blocks.constant);
  return {};
}

}  // namespace tailor::ops
