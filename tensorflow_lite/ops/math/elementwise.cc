#include "tensorflow_lite/ops/math/elementwise.h"

#include <algorithm>

#include "tensorflow_lite/steps/elementwise/step.h"

namespace tailor::ops {

Status BroadcastInputs(Lowering& op, int count, Shape& shape, int first_alike) {
  TAILOR_TRY(op.Expect(count, 1));
  shape = op.input(0)->shape;
  for (int position = 1; position < count; ++position) {
    const Value& input = *op.input(position);
    if (position > first_alike) TAILOR_TRY(ExpectType(input, op.input(first_alike)->type, "every operand"));
    const bool wider = input.rank() > shape.rank();
    const Shape shorter = wider ? shape : input.shape;
    if (wider) shape = input.shape;
    for (int own = 0, axis = shape.rank() - shorter.rank(); own < shorter.rank(); ++own, ++axis) {
      if (shape[axis] == 1) shape.Set(axis, shorter[own]);
      TAILOR_REQUIRE(shorter[own] == 1 || shorter[own] == shape[axis], "the shapes cannot be broadcast together");
    }
  }
  return {};
}

Status EmitFormula(Lowering& op, Formula& formula) {
  Value* output = op.Output(0, formula.shape, formula.terms.back().operation.type);
  op.Emit(std::make_unique<ElementwiseStep>(std::move(formula), output));
  return {};
}

Value* EmitTemporary(Lowering& op, Formula formula) {
  if (formula.terms.size() == 1) return formula.terms[0].value;
  Value* result = op.program.NewValue(formula.TypeOf(formula.last()), formula.shape);
  op.Emit(std::make_unique<ElementwiseStep>(std::move(formula), result));
  return result;
}

Status EmitSum(Lowering& op, const Operation& add) {
  Shape shape;
  TAILOR_TRY(BroadcastInputs(op, std::max(op.num_inputs(), 2), shape));
  Value* sum = op.input(0);
  for (int position = 1; position < op.num_inputs(); ++position) {
    TAILOR_REQUIRE(op.input(position)->shape == sum->shape, "the inputs must have one shape");
    Formula formula(shape);
    const int left = formula.Read(sum);
    formula.Apply(add, left, formula.Read(op.input(position)));
    sum = position + 1 < op.num_inputs() ? op.program.NewValue(add.type, shape) : op.Output(0, shape, add.type);
    op.Emit(std::make_unique<ElementwiseStep>(std::move(formula), sum));
  }
  return {};
}

int ActivationOf(const Node& node) {
  switch (node.op) {
    case OpCode::ADD:
      return node.option(AddOptions::fused_activation_function);
    case OpCode::SUB:
      return node.option(SubOptions::fused_activation_function);
    case OpCode::MUL:
      return node.option(MulOptions::fused_activation_function);
    case OpCode::DIV:
      return node.option(DivOptions::fused_activation_function);
    default:
      return 0;
  }
}

bool IsRelu(OpCode op, Clamp& bounds) {
  if (op == OpCode::RELU) bounds = {.min = 0};
  if (op == OpCode::RELU6) bounds = {0, 6};
  if (op == OpCode::RELU_N1_TO_1) bounds = {-1, 1};
  if (op == OpCode::RELU_0_TO_1) bounds = {0, 1};
  return op == OpCode::RELU || op == OpCode::RELU6 || op == OpCode::RELU_N1_TO_1 || op == OpCode::RELU_0_TO_1;
}

bool IsComparison(OpCode op) {
  return op == OpCode::EQUAL || op == OpCode::NOT_EQUAL || op == OpCode::LESS || op == OpCode::LESS_EQUAL ||
         op == OpCode::GREATER || op == OpCode::GREATER_EQUAL;
}

int Compare(OpCode op, const kernels::MapKernel (&kernels)[4], Formula& formula, int left, int right) {
  if (op == OpCode::GREATER || op == OpCode::GREATER_EQUAL) std::swap(left, right);
  const bool strict = op == OpCode::LESS || op == OpCode::GREATER;
  const int which = op == OpCode::EQUAL ? 0 : op == OpCode::NOT_EQUAL ? 1 : strict ? 2 : 3;
  const Meaning meaning = strict && formula.TypeOf(left) == DataType::kFloat32 ? Meaning::kLess : Meaning::kOther;
  return formula.Apply({kernels[which], DataType::kBool, meaning}, left, right);
}

}  // namespace tailor::ops
