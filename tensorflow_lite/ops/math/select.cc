#include "tensorflow_lite/kernels/elementwise/arithmetic.h"
#include "tensorflow_lite/ops/math/elementwise.h"

namespace tailor::ops {
namespace {

template <class T>
TAILOR_MAP_KERNEL(Select) {
  for (size_t i = 0; i < count; ++i) {
    const T chosen = static_cast<const T*>(b)[i], other = static_cast<const T*>(c)[i];
    static_cast<T*>(out)[i] = static_cast<const uint8_t*>(a)[i] ? chosen : other;
  }
}

// SELECT's condition is a scalar, has the operands' shape, or picks among their first axis.
Status AlignCondition(Lowering& op, Value*& condition, Shape& shape) {
  shape = op.input(1)->shape;
  TAILOR_TRY(ExpectType(*op.input(2), op.input(1)->type, "every operand"));
  if (condition->size() == 1 && shape.size() == 1 && op.input(2)->size() == 1) return {};
  TAILOR_REQUIRE(op.input(2)->shape == shape, "the operands must have one shape");
  if (condition->shape == shape || condition->rank() == 0) return {};
  TAILOR_REQUIRE(condition->rank() == 1 && shape.rank() > 1 && condition->shape[0] == shape[0],
                 "the condition must be a scalar, or match the operands' shape or first dimension");
  Shape aligned = condition->shape;
  while (aligned.rank() < shape.rank()) aligned.Append(1);
  condition = op.program.NewView(condition, aligned);
  return {};
}

}  // namespace

Status LowerSelect(Lowering& op) {
  TAILOR_TRY(op.Expect(3, 1));
  Value* condition = op.input(0);
  Shape shape;
  TAILOR_TRY(ExpectType(*condition, DataType::kBool, "the condition"));
  TAILOR_TRY(op.node.op == OpCode::SELECT ? AlignCondition(op, condition, shape) : BroadcastInputs(op, 3, shape, 1));
  const DataType type = op.input(1)->type;
  const size_t size = SizeOf(type);
  const auto kernel = size == 4   ? kernels::Get<kernels::ArithmeticKernels>(op.environment.isa).select
                      : size == 1 ? Select<uint8_t>
                      : size == 2 ? Select<uint16_t>
                                  : Select<uint64_t>;
  Formula formula(shape);
  const int terms[] = {formula.Read(condition), formula.Read(op.input(1)), formula.Read(op.input(2))};
  formula.Apply({kernel, type, Meaning::kSelect}, terms[0], terms[1], terms[2]);
  return EmitFormula(op, formula);
}

}  // namespace tailor::ops
