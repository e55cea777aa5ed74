#pragma once

#include "tensorflow_lite/kernels/wide_sums.h"
#include "tensorflow_lite/steps/linear.h"

namespace tailor {

// Takes a step's sums to int16 results, as one of LiteRT's fixed-point rules would.
class Int16Scaling {
 public:
  explicit Int16Scaling(Linear::Rounding rounding) : rounding_(rounding) {}

  Status Load(const LinearStep& step, int64_t channels);
  // The per-column part of a job, from an output channel on.
  kernels::Rescaling From(int64_t channel) const {
    return {
        .bias = &bias_[channel], .multipliers = &multipliers_[channel], .offsets = &offsets_[channel], .clamp = clamp_};
  }

 private:
  Linear::Rounding rounding_;
  Clamp clamp_;
  Array<double> bias_, multipliers_, offsets_;
};

}  // namespace tailor
