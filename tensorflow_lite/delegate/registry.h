#pragma once

#include "tensorflow_lite/delegate/backend.h"
#include "tensorflow_lite/runtime/registry.h"

namespace tailor::delegate {

// A registry like `base` whose float32 lowerings make candidates, and whose first rewrite moves those to the backend.
// `tolerance` is how far a first run may lie from the CPU's, as a share of each output's largest magnitude.
std::shared_ptr<const Registry> ExtendRegistry(const Registry& base, Options& options, std::unique_ptr<Backend> backend,
                                               float tolerance);

}  // namespace tailor::delegate
