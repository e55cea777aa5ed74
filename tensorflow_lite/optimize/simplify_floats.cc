// Joins neighbouring float32 terms that one kernel can compute with the same rounding.
#include "tensorflow_lite/kernels/elementwise/arithmetic.h"
#include "tensorflow_lite/steps/elementwise/step.h"

namespace tailor::optimize {
namespace {

// clamp(f(x)) for an f that ends in a clamp, and x * p + q from its two halves.
bool Absorb(Formula& formula, Term& term) {
  if (term.operation.meaning != Meaning::kAffine || formula.CountUses(term.sources[0]) != 1) return false;
  const kernels::MapParams outer = term.operation.params;
  Term inner = formula.terms[term.sources[0]];
  kernels::MapParams& params = inner.operation.params;
  const Meaning meaning = inner.operation.meaning;
  if (term.operation.IsClamp() &&
      (meaning == Meaning::kAffine || meaning == Meaning::kMultiply || meaning == Meaning::kClamped)) {
    params.clamp = Compose(params.clamp, outer.clamp);
  } else if (inner.operation.IsScaling() && (outer.p == 1 || outer.p == -1)) {
    params = {params.p * outer.p, outer.q, outer.clamp};
  } else {
    return false;
  }
  inner.value = term.value;
  term = std::move(inner);
  return true;
}

// x > 0 ? x : x * slope, which is how PyTorch's converter writes PReLU.
bool FindPrelu(const kernels::ArithmeticKernels& kernels, Formula& formula, Term& term) {
  if (term.operation.meaning != Meaning::kSelect) return false;
  const int x = term.sources[1];
  const Term &test = formula.terms[term.sources[0]], &product = formula.terms[term.sources[2]];
  if (test.operation.meaning != Meaning::kLess || test.sources[1] != x) return false;
  const Term& threshold = formula.terms[test.sources[0]];
  if (float zero; !threshold.is_read() || !IsFloatScalar(threshold.value, zero) || zero != 0) return false;

  const auto [left, right, unused] = product.sources;
  if (product.operation.IsScaling() && left == x) {
    term = {{.kernel = kernels.leaky_relu, .params = {product.operation.params.p}}, {x, kNoTerm, kNoTerm}, term.value};
    return true;
  }
  if (product.operation.meaning != Meaning::kMultiply || IsBounded(product.operation.params.clamp)) return false;
  if (left != x && right != x) return false;
  term = {{kernels.prelu}, {x, left == x ? right : left, kNoTerm}, term.value};
  return true;
}

}  // namespace

void SimplifyFloatFormulas(Program& program) {
  const auto& kernels = kernels::Get<kernels::ArithmeticKernels>(program.environment.isa);
  for (const auto& any : program.steps) {
    auto* step = any->As<ElementwiseStep>();
    for (int i = 0; step && i <= step->formula.last(); ++i) {
      Term& term = step->formula.terms[i];
      if (!Absorb(step->formula, term) && !FindPrelu(kernels, step->formula, term)) continue;
      step->Update();
      i = 0;  // the terms have moved
    }
  }
}

}  // namespace tailor::optimize
