// The recurrent ops with float weights.
#include "tensorflow_lite/ops/recurrent/float_layers.h"
#include "tensorflow_lite/ops/recurrent/lstm.h"
#include "tensorflow_lite/steps/linear.h"

namespace tailor::ops {
namespace {

Status FloatProduct(Lowering& op, Value* input, const Values& weights, Value* bias, Value*& output) {
  TAILOR_TRY(ExpectTypes(weights, DataType::kFloat32, "the weights"));
  TAILOR_TRY(ExpectTypes({bias}, DataType::kFloat32, "the bias"));
  Value* stack = Stack(op, weights, DataType::kFloat32);
  TAILOR_TRY(op.program.TakeError());
  output = op.program.NewValue(DataType::kFloat32, ProductShape(*input, *stack));
  op.Emit(FloatConvolution({input, stack, bias, output}));
  return op.program.TakeError();
}

}  // namespace

Status LowerLstmFloat(Lowering& op) {
  return IsBasicLstm(op) ? LowerFloatBasicLstm(op, FloatProduct) : LowerFloatLstm(op, FloatProduct);
}
Status LowerSequenceLstmFloat(Lowering& op) { return LowerFloatLstm(op, FloatProduct); }
Status LowerRnnFloat(Lowering& op) { return LowerFloatRnn(op, FloatProduct); }
Status LowerSvdfFloat(Lowering& op) { return LowerFloatSvdf(op, FloatProduct); }

}  // namespace tailor::ops
