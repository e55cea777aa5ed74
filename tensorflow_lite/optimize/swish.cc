// x * logistic(x) in one kernel, which rounds as the two do.
#include <algorithm>

#include "tensorflow_lite/kernels/elementwise/transcendental.h"
#include "tensorflow_lite/steps/elementwise/step.h"

namespace tailor::optimize {

void FindSwish(Program& program) {
  const auto& kernels = kernels::Get<kernels::TranscendentalKernels>(program.environment.isa);
  for (const auto& any : program.steps) {
    auto* step = any->As<ElementwiseStep>();
    if (!step) continue;
    Formula& formula = step->formula;
    bool changed = false;
    for (Term& term : formula.terms) {
      if (term.operation.meaning != Meaning::kMultiply || IsBounded(term.operation.params.clamp)) continue;
      const auto [x, gate] = std::minmax({term.sources[0], term.sources[1]});
      const Term& logistic = formula.terms[gate];
      if (logistic.operation.kernel != kernels.logistic || logistic.sources[0] != x || formula.CountUses(gate) > 1)
        continue;
      term = {{.kernel = kernels.swish, .cost = logistic.operation.cost}, {x, kNoTerm, kNoTerm}, term.value};
      changed = true;
    }
    if (changed) step->Update();
  }
}

}  // namespace tailor::optimize
