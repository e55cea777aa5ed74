// The entry point for the Python and C interfaces.
#pragma once

#include <memory>
#include <vector>

#include "tensorflow_lite/runtime/executor.h"

namespace tailor {

class Interpreter {
 public:
  // Fails with kMissingOps, naming all that the build lacks, if a builtin op is among them. Missing custom ops alone
  // are reported by Executor::Allocate. Interpreters made from one model share its packed weights.
  static Status Create(std::shared_ptr<const Model> model, const Registry& registry, Options options,
                       std::unique_ptr<Interpreter>& interpreter);
  ~Interpreter();

  const Graph& graph() const { return environment_.model->graph(); }
  Environment& environment() { return environment_; }

  // The index must be valid. Subgraph 0 is the main one; signatures name others.
  Executor& executor(int subgraph = 0);
  // As Executor::shape. It changes nothing, so it is safe during a run with static shapes.
  const Shape& shape(int tensor, int subgraph) const;

 private:
  Interpreter(std::shared_ptr<const Model> model, const Registry& registry, Options options, kernels::Isa isa);

  Environment environment_;
  std::vector<std::unique_ptr<Executor>> executors_;
  bool lacks_ops_ = false;
};

}  // namespace tailor
