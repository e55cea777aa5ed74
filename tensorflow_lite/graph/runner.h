// Runs a function on eager values, through the core.
#pragma once

#include "tensorflow_lite/graph/function.h"

namespace tailor {
class Interpreter;
}

namespace tailor::graph {

struct Settings {
  int threads = 1;
  bool rewrite = true;
  bool (*interrupted)() = nullptr;  // polled by loops

  bool operator==(const Settings&) const = default;
};

// Holds the function's state, and the plans for recent input shapes. Threads take turns.
class Runner {
 public:
  static Status Create(const Function& function, const Settings& settings, std::shared_ptr<Runner>& runner);
  ~Runner();

  // `inputs` have their values, and the types of the function's. `steps` gets the kind of each step.
  Status Run(const Refs& inputs, Refs& outputs, std::vector<std::string>* steps = nullptr);

  const Settings& settings() const { return settings_; }
  size_t arena_bytes() const;

 private:
  Status RunAlone(const Refs& inputs, Refs& outputs, std::vector<std::string>* steps);

  Settings settings_;
  std::unique_ptr<Interpreter> interpreter_;
  std::recursive_mutex mutex_;
  bool running_ = false;
};

// Checks the values, and runs them on the runner that the function keeps for these settings.
Status RunFunction(const Function& function, const Settings& settings, const Refs& inputs, Refs& outputs,
                   std::vector<std::string>* steps = nullptr);

}  // namespace tailor::graph
