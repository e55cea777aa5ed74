// What the ops that work along the last axis share.
#pragma once

#include "tensorflow_lite/ops/common/checks.h"

namespace tailor::ops {

inline Status ExpectRows(Lowering& op) {
  TAILOR_TRY(op.Expect(1, 1));
  TAILOR_REQUIRE(op.input(0)->rank() > 0, "the input must have at least one dimension");
  TAILOR_REQUIRE(op.node.op != OpCode::L2_NORMALIZATION || !op.option(L2NormOptions::fused_activation_function),
                 "it takes no fused activation");
  return {};
}

// Emits a step that calls function(input row, length, output row), which takes about that long for each element.
template <class In, class Out, class Function>
void EmitRows(Lowering& op, const char* kind, DataType type, int nanoseconds, Function function) {
  Value *input = op.input(0), *output = op.Output(0, input->shape, type);
  const int64_t rows = input->shape.Product(0, input->rank() - 1), length = input->shape.back();
  op.Emit(kind, {input}, {output}, [=, function = std::move(function)](Environment& environment) -> Status {
    environment.pool.ParallelFor(rows, rows * length * nanoseconds, [&](int64_t begin, int64_t end, int) {
      for (int64_t row = begin; row < end; ++row) {
        function(input->as<In>() + row * length, length, output->as<Out>() + row * length);
      }
    });
    return {};
  });
}

}  // namespace tailor::ops
