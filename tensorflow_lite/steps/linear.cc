#include "tensorflow_lite/steps/linear.h"

namespace tailor {

LinearStep::LinearStep(const char* kind, const Linear& linear)
    : Step(kind, {linear.input}, {linear.output}),
      weights(linear.weights),
      bias(linear.bias),
      window(linear.window),
      clamp(linear.clamp),
      columns_last(linear.columns_last),
      pairs(linear.pairs) {
  for (Value* parameter : {weights, bias}) {
    if (parameter && !parameter->constant) inputs.push_back(parameter);
  }
}

LinearStep::~LinearStep() = default;

bool LinearStep::CanRunRows() const { return false; }

void LinearStep::RunRows(int64_t, Rows, Rows, int64_t, Environment&, int) {}

}  // namespace tailor
