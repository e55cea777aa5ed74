#include "tensorflow_lite/ops/recurrent/integer_product.h"

#include "tensorflow_lite/steps/linear.h"

namespace tailor::ops {

Status EmitSums(Lowering& op, Value* input, Value* weights, Value* bias, Value*& sums) {
  TAILOR_TRY(op.program.TakeError());
  TAILOR_TRY(ExpectTypes({bias}, DataType::kInt32, "the bias"));
  sums = op.program.NewValue(DataType::kInt32, ProductShape(*input, *weights));
  op.Emit(SumConvolution({input, weights, bias, sums}));
  return op.program.TakeError();
}

Status IntegerProduct(Lowering& op, Value* input, const Values& weights, Value* bias, Value*& output) {
  TAILOR_TRY(ExpectTypes(weights, DataType::kInt8, "the weights"));
  TAILOR_TRY(ExpectAllQuantized(weights, "the weights"));
  return EmitSums(op, input, Stack(op, weights, DataType::kInt8), bias, output);
}

Status ExpectAllQuantized(const Values& values, const char* role) {
  for (const Value* value : values) TAILOR_TRY(ExpectQuantized(*value, role));
  return {};
}

}  // namespace tailor::ops
