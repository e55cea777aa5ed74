#pragma once

#include <memory>

#include "tensorflow_lite/delegate/network.h"

namespace tailor::delegate {

using Steps = std::vector<std::unique_ptr<Step>>;

// Steps for the CPU, with the layers that would do the same on a device. It lasts from lowering to partitioning, and
// runs only if its inputs turn out to be constant.
class Candidate final : public Step {
 public:
  static constexpr char kKind[] = "candidate";

  Candidate(Steps steps, std::vector<Layer> layers);

  Status Prepare(Program& program) override;
  Status Run(Environment& environment) override;

  // Moves the CPU's steps to the end of `target`.
  void Release(Steps& target);

  std::vector<Layer> layers;

 private:
  Steps steps_;
};

}  // namespace tailor::delegate
