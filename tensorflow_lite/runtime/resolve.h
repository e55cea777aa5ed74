// Finds the lowering for each node, and explains what a build lacks.
#pragma once

#include "tensorflow_lite/plan/environment.h"
#include "tensorflow_lite/runtime/registry.h"

namespace tailor {

// Lowers the node with the user's op of that name, or else with the registry's.
Status Lower(Lowering& lowering);

// One kMissingOps error that lists every op the model needs and the build lacks. With `builtins_decide`, missing custom
// ops alone are no error.
Status CheckOps(const Environment& environment, bool builtins_decide);

}  // namespace tailor
