// Float ops whose results IEEE 754 fixes.
#include <cmath>

#include "tensorflow_lite/kernels/elementwise/arithmetic.h"
#include "tensorflow_lite/ops/math/float.h"

namespace tailor::ops {
namespace {

using kernels::ArithmeticKernels;

Operation Affine(const ArithmeticKernels& kernels, float scale, float offset, Clamp clamp = {}) {
  return {.kernel = kernels.affine, .meaning = Meaning::kAffine, .params = {scale, offset, clamp}};
}

// With a constant scalar on one side, most ops are a multiplication, an addition or a clamp of the other side.
bool AsAffine(OpCode op, float scalar, bool scalar_is_first, kernels::MapParams& params) {
  int exponent;
  switch (op) {
    case OpCode::ADD:
      params.q = scalar;
      return true;
    case OpCode::SUB:
      params.p = scalar_is_first ? -1 : 1;
      params.q = scalar_is_first ? scalar : -scalar;
      return true;
    case OpCode::MUL:
      params.p = scalar;
      return true;
    case OpCode::DIV:
      params.p = 1 / scalar;
      return !scalar_is_first && std::frexp(scalar, &exponent) == 0.5f && std::isnormal(params.p);
    case OpCode::MAXIMUM:
      params.clamp.min = scalar;
      return !std::isnan(scalar);
    case OpCode::MINIMUM:
      params.clamp.max = scalar;
      return !std::isnan(scalar);
    default:
      return false;
  }
}

Operation BinaryOperation(OpCode op, const ArithmeticKernels& kernels) {
  switch (op) {
    case OpCode::ADD:
      return {.kernel = kernels.add, .meaning = Meaning::kClamped};
    case OpCode::SUB:
      return {.kernel = kernels.subtract, .meaning = Meaning::kClamped};
    case OpCode::MUL:
      return {.kernel = kernels.multiply, .meaning = Meaning::kMultiply};
    case OpCode::MAXIMUM:
      return {kernels.maximum};
    case OpCode::MINIMUM:
      return {kernels.minimum};
    case OpCode::SQUARED_DIFFERENCE:
      return {kernels.squared_difference};
    case OpCode::PRELU:
      return {kernels.prelu};
    default:
      return {.kernel = kernels.divide, .meaning = Meaning::kClamped, .cost = 4};
  }
}

Operation UnaryOperation(const Node& node, const ArithmeticKernels& kernels) {
  if (Clamp bounds; IsRelu(node.op, bounds)) return Affine(kernels, 1, -0.0f, bounds);
  switch (node.op) {
    case OpCode::NEG:
      return Affine(kernels, -1, -0.0f);
    case OpCode::SQUARE:
      return {.kernel = kernels.multiply, .meaning = Meaning::kMultiply};
    case OpCode::LEAKY_RELU:
      return {.kernel = kernels.leaky_relu, .params = {node.option(LeakyReluOptions::alpha)}};
    case OpCode::HARD_SWISH:
      return {.kernel = kernels.hard_swish, .cost = 2};
    case OpCode::SQRT:
      return {.kernel = kernels.sqrt, .cost = 5};
    case OpCode::RSQRT:
      return {.kernel = kernels.rsqrt, .cost = 8};
    case OpCode::FLOOR:
      return {kernels.floor};
    case OpCode::CEIL:
      return {kernels.ceil};
    case OpCode::ROUND:
      return {kernels.round};
    default:
      return {kernels.abs};
  }
}

}  // namespace

Status LowerFloatUnary(Lowering& op) {
  TAILOR_TRY(op.Expect(1, 1));
  Formula formula(op.input(0)->shape);
  const int input = ReadFloat(formula, op.input(0));
  formula.Apply(UnaryOperation(op.node, kernels::Get<ArithmeticKernels>(op.environment.isa)), input,
                op.node.op == OpCode::SQUARE ? input : kNoTerm);
  return EmitFloatFormula(op, formula);
}

Status LowerFloatBinary(Lowering& op) {
  const auto& kernels = kernels::Get<ArithmeticKernels>(op.environment.isa);
  Shape shape;
  Clamp clamp;
  TAILOR_TRY(BroadcastInputs(op, 2, shape));
  TAILOR_TRY(FusedClamp(ActivationOf(op.node), *op.input(0), clamp));
  Formula formula(shape);
  for (int side : {1, 0}) {
    float scalar;
    if (!IsFloatScalar(op.input(side), scalar)) continue;
    if (Operation affine = Affine(kernels, 1, -0.0f, clamp); AsAffine(op.node.op, scalar, side == 0, affine.params)) {
      formula.Apply(std::move(affine), formula.Read(op.input(1 - side)));
      return EmitFormula(op, formula);
    }
  }
  const int left = ReadFloat(formula, op.input(0)), right = ReadFloat(formula, op.input(1));
  if (IsComparison(op.node.op)) {
    Compare(op.node.op, {kernels.equal, kernels.not_equal, kernels.less, kernels.less_equal}, formula, left, right);
  } else {
    Operation operation = BinaryOperation(op.node.op, kernels);
    operation.params.clamp = clamp;
    const int result = formula.Apply(std::move(operation), left, right);
    if (op.node.op == OpCode::FLOOR_DIV) formula.Apply({kernels.floor}, result);
  }
  return EmitFloatFormula(op, formula);
}

Status LowerFloatAddN(Lowering& op) {
  return EmitSum(op, BinaryOperation(OpCode::ADD, kernels::Get<ArithmeticKernels>(op.environment.isa)));
}

}  // namespace tailor::ops
