#pragma once

#include <string>
#include <vector>

#include "tensorflow_lite/plan/environment.h"

namespace tailor {

class LinearStep;
class Program;

// One unit of work in a plan. Ops lower to steps, rewrites merge them, and a run calls each in turn.
// A step whose outputs are all empty or unread is dropped, unless it has effects.
class Step {
 public:
  Step(const char* kind, std::vector<Value*> inputs, std::vector<Value*> outputs);
  virtual ~Step();

  // Called once, after the rewrites: choose kernels, pack weights, reserve scratch. Arena values have no memory yet.
  virtual Status Prepare(Program& program);
  virtual Status Run(Environment& environment) = 0;

  // For rewrites. T declares `static constexpr char kKind[]` and passes it as `kind`.
  template <class T>
  T* As() {
    return kind == T::kKind ? static_cast<T*>(this) : nullptr;
  }
  virtual LinearStep* AsLinear();

  const char* const kind;
  // Every value that Run reads or writes, never null. A temporary is an output that nothing reads.
  std::vector<Value*> inputs, outputs;
  // It changes or depends on state, so it is never folded, dropped, reordered or run again.
  bool has_effects = false;
  // Bit i: outputs[0] may take over the memory of inputs[i], if that is of the same size and not needed later.
  uint32_t reusable_inputs = 0;

  // For errors and profiles.
  std::vector<int> nodes;
  const char* kernel = nullptr;  // when it says more than `kind`
  int64_t multiplies = 0;
};

}  // namespace tailor
