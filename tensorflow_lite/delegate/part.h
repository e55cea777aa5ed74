#pragma once

#include "tensorflow_lite/delegate/backend.h"
#include "tensorflow_lite/delegate/candidate.h"

namespace tailor::delegate {

// A network on a device, as one step. Until a run has matched the CPU's, each run is held against it.
class Part final : public Step {
 public:
  // `reference` computes the same outputs from the same inputs, and has not been prepared.
  Part(const char* device, const Network& network, std::unique_ptr<Executable> executable, Steps reference,
       float tolerance, Program& program);

  Status Run(Environment& environment) override;

 private:
  Status RunReference(Environment& environment);
  Status Compare(size_t position) const;

  std::unique_ptr<Executable> executable_;
  Steps reference_;
  size_t prepared_ = 0;
  const float tolerance_;
  Program& program_;
};

}  // namespace tailor::delegate
