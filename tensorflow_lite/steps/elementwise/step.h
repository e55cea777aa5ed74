#pragma once

#include "tensorflow_lite/plan/program.h"
#include "tensorflow_lite/steps/elementwise/evaluator.h"

namespace tailor {

// Computes each element of its outputs from the matching elements of its inputs, in one pass.
class ElementwiseStep final : public Step {
 public:
  static constexpr char kKind[] = "elementwise";

  // The formula's last term is written to `output`.
  ElementwiseStep(Formula formula, Value* output);
  ~ElementwiseStep() override;

  // Prunes the formula and lists its values as the step's. Call it after changing the formula.
  void Update();

  Status Prepare(Program& program) override;
  Status Run(Environment& environment) override;

  Formula formula;

 private:
  Evaluator evaluator_;
};

}  // namespace tailor
