#include "tensorflow_lite/steps/elementwise/step.h"

namespace tailor {

ElementwiseStep::ElementwiseStep(Formula given, Value* output) : Step(kKind, {}, {}), formula(std::move(given)) {
  formula.terms.back().value = output;
  inputs.reserve(2);
  Update();
}

ElementwiseStep::~ElementwiseStep() = default;

void ElementwiseStep::Update() {
  formula.Prune();
  inputs.clear();
  outputs.clear();
  for (auto term = formula.terms.rbegin(); term != formula.terms.rend(); ++term) {
    if (term->value) (term->is_read() ? inputs : outputs).push_back(term->value);
  }
  // The main result is written last in each block, so it can replace an input that is read at that block alone.
  reusable_inputs = 0;
  for (size_t i = 0; i < inputs.size() && i < 32; ++i) {
    int aliases = 0;
    for (Value* other : inputs) aliases += other->root() == inputs[i]->root();
    if (aliases == 1 && inputs[i]->size() == formula.size) reusable_inputs |= 1u << i;
  }
}

Status ElementwiseStep::Prepare(Program&) { return evaluator_.Prepare(formula); }

Status ElementwiseStep::Run(Environment& environment) {
  constexpr int64_t kShare = 1024;  // threads divide the elements in multiples of this
  const int64_t size = formula.size;
  evaluator_.Begin();
  if (size <= 4 * kShare) {
    evaluator_.Run(0, size);
    return {};
  }
  environment.pool.ParallelFor(DivideUp(size, kShare), evaluator_.nanoseconds(), [&](int64_t begin, int64_t end, int) {
    evaluator_.Run(begin * kShare, Least(end * kShare, size) - begin * kShare);
  });
  return {};
}

}  // namespace tailor
