#pragma once

#include "tensorflow_lite/plan/lowering.h"

namespace tailor::ops {

// Makes the output a float32 constant that `convert` computes from constant input 0 whenever it is needed. Weights are
// thus wide only while they are being packed.
inline void BindLazyFloats(Lowering& op, Constant::Convert convert) {
  const Value& input = *op.input(0);
  auto fill = [source = input.constant, convert = std::move(convert)](std::byte* target) {
    return source->Visit([&](const std::byte* stored) { convert(stored, target); });
  };
  auto constant = Constant::Lazy(BytesOf(DataType::kFloat32, input.shape), std::move(fill));
  op.Bind(0, op.program.NewConstant(DataType::kFloat32, input.shape, std::move(constant)));
}

}  // namespace tailor::ops
