#pragma once

#include <memory>

#include "tensorflow_lite/plan/environment.h"
#include "tensorflow_lite/runtime/registry.h"

namespace tailor {

// Runs parts of a model on another device. It joins in through the registry alone, so the planner knows nothing of it.
class Delegate {
 public:
  // The name of a Python capsule that points at one.
  static constexpr char kCapsule[] = "tailor::Delegate";

  virtual ~Delegate() = default;

  // Makes the registry for one interpreter, which it must outlive, and adjusts that interpreter's options.
  virtual Status Extend(const Registry& base, Options& options, std::shared_ptr<const Registry>& extended) const = 0;
};

}  // namespace tailor
