#pragma once

#include "tensorflow_lite/core/window.h"
#include "tensorflow_lite/plan/step.h"

namespace tailor {

// Gives an image another height and width. Rewrites may replace its values by ones with other channels, and by ones of
// another type unless it blends.
class ResizeStep : public Step {
 public:
  static constexpr char kKind[] = "resize";

  ResizeStep(Value* input, Value* output, bool blends) : Step(kKind, {input}, {output}), blends(blends) {
    kernel = blends ? "bilinear resize" : "nearest resize";
  }

  const bool blends;  // else each pixel is a copy of one
  Clamp clamp;        // for blended floats
};

}  // namespace tailor
