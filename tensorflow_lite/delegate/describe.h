// Says in layers what lowered steps compute. It works after the CPU's lowering, which has checked the node.
#pragma once

#include "tensorflow_lite/delegate/network.h"
#include "tensorflow_lite/plan/lowering.h"

namespace tailor::delegate {

// Both give no layers for work that no device takes.

// For the steps that describe themselves, whichever op made them: products and copies.
std::vector<Layer> DescribeStep(Step& step);
// For the ops whose steps hold only kernels. `output` is what their last step writes.
std::vector<Layer> DescribeNode(Lowering& op, Value* output);

}  // namespace tailor::delegate
