// Float functions that vector kernels approximate.
#include "tensorflow_lite/kernels/elementwise/transcendental.h"
#include "tensorflow_lite/ops/math/float.h"

namespace tailor::ops {
namespace {

kernels::MapKernel KernelOf(const Node& node, const kernels::TranscendentalKernels& kernels) {
  switch (node.op) {
    case OpCode::EXP:
      return kernels.exp;
    case OpCode::LOG:
      return kernels.log;
    case OpCode::LOGISTIC:
      return kernels.logistic;
    case OpCode::TANH:
      return kernels.tanh;
    case OpCode::ELU:
      return kernels.elu;
    case OpCode::GELU:
      return node.option(GeluOptions::approximate) ? kernels.gelu_by_tanh : kernels.gelu;
    case OpCode::SIN:
      return kernels.sin;
    default:
      return kernels.cos;
  }
}

}  // namespace

Status LowerFloatFunction(Lowering& op) {
  TAILOR_TRY(op.Expect(1, 1));
  Formula formula(op.input(0)->shape);
  const auto kernel = KernelOf(op.node, kernels::Get<kernels::TranscendentalKernels>(op.environment.isa));
  formula.Apply({.kernel = kernel, .cost = 6}, ReadFloat(formula, op.input(0)));
  return EmitFloatFormula(op, formula);
}

}  // namespace tailor::ops
