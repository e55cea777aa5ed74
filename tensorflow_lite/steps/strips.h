#pragma once

#include "tensorflow_lite/steps/linear.h"

namespace tailor {

// Runs a chain of steps a strip of rows at a time, so that what passes between them stays in cache and is never whole.
// Each must be able to run rows, and all but the first must be depthwise or pointwise.
std::unique_ptr<Step> RunInStrips(std::vector<std::unique_ptr<LinearStep>> chain);

}  // namespace tailor
