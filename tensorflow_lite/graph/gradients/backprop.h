// Reverse-mode differentiation, of a graph or of what a tape recorded.
#pragma once

#include "tensorflow_lite/graph/context.h"

namespace tailor::graph {

// A gradient function of the user's, which comes before ours. It gets the gradients by the op's outputs, and gives one
// or null for each input.
struct GradientOverrides {
  std::function<bool(const Node&)> covers;
  std::function<Status(const Record& forward, const Refs& upstream, Refs& gradients)> apply;
};

struct GradientRequest {
  Refs ys, xs;
  Refs weights;  // the gradient by each of `ys`; ones where it is null or missing
  GradientOverrides overrides;
};

// The gradient of the weighted sum of `ys` by each of `xs`, or null where they do not depend on it.
Status GraphGradients(Context& context, const GradientRequest& request, Refs& gradients);
Status TapeGradients(Context& context, const Tape& tape, const GradientRequest& request, Refs& gradients);

}  // namespace tailor::graph
