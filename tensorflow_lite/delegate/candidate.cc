#include "tensorflow_lite/delegate/candidate.h"

#include <algorithm>

namespace tailor::delegate {

Candidate::Candidate(Steps steps, std::vector<Layer> layers)
    : Step(kKind, {}, {}), layers(std::move(layers)), steps_(std::move(steps)) {
  for (const auto& step : steps_) {
    for (Value* input : step->inputs) {
      if (std::ranges::find(outputs, input->root()) == outputs.end()) inputs.push_back(input);
    }
    outputs.insert(outputs.end(), step->outputs.begin(), step->outputs.end());
    has_effects |= step->has_effects;
  }
}

Status Candidate::Prepare(Program& program) {
  for (const auto& step : steps_) TAILOR_TRY(program.Prepare(*step));
  return {};
}

Status Candidate::Run(Environment& environment) {
  for (const auto& step : steps_) TAILOR_TRY(step->Run(environment));
  return {};
}

void Candidate::Release(Steps& target) {
  for (auto& step : steps_) {
    step->nodes = nodes;
    step->has_effects = has_effects;
    target.push_back(std::move(step));
  }
}

}  // namespace tailor::delegate
