// What the lowerings of elementwise ops share: they start a formula, add terms, and emit it.
#pragma once

#include "tensorflow_lite/ops/common/checks.h"
#include "tensorflow_lite/steps/elementwise/formula.h"

namespace tailor::ops {

// Checks that the node has this many inputs and one output, and finds the shape that the inputs broadcast to. Inputs
// from `first_alike` on must have one type.
Status BroadcastInputs(Lowering& op, int count, Shape& shape, int first_alike = 0);

// Makes the formula's last term the node's output.
Status EmitFormula(Lowering& op, Formula& formula);

// Writes a formula to a new value, unless all it does is read one.
Value* EmitTemporary(Lowering& op, Formula formula);

// Lowers ADD_N, given the addition for its type.
Status EmitSum(Lowering& op, const Operation& add);

// The fused activation of ADD, SUB, MUL and DIV; none for the other ops.
int ActivationOf(const Node& node);

// The bounds of the RELU family.
bool IsRelu(OpCode op, Clamp& bounds);

// Comparisons have four kernels: GREATER and GREATER_EQUAL swap their operands. `kernels` holds ==, !=, < and <=.
bool IsComparison(OpCode op);
int Compare(OpCode op, const kernels::MapKernel (&kernels)[4], Formula& formula, int left, int right);

template <class T>
struct PlainComparisons {
  static uint8_t Equal(T a, T b) { return a == b; }
  static uint8_t NotEqual(T a, T b) { return a != b; }
  static uint8_t Less(T a, T b) { return a < b; }
  static uint8_t LessEqual(T a, T b) { return a <= b; }
  static constexpr kernels::MapKernel kKernels[] = {kernels::kPlain<Equal>, kernels::kPlain<NotEqual>,
                                                    kernels::kPlain<Less>, kernels::kPlain<LessEqual>};
};

}  // namespace tailor::ops
