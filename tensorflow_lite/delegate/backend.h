// What a device supplies to a delegate.
#pragma once

#include <memory>

#include "tensorflow_lite/delegate/network.h"

namespace tailor::delegate {

// A network that is ready to run.
class Executable {
 public:
  virtual ~Executable() = default;

  // Host memory for each of the network's inputs and outputs.
  virtual float* input(size_t position) const = 0;
  virtual const float* output(size_t position) const = 0;
  // Returns when the outputs are there.
  virtual Status Run() = 0;
};

// Serves one interpreter, and so one thread at a time.
class Backend {
 public:
  virtual ~Backend() = default;

  // A string literal, for profiles and messages.
  virtual const char* name() const = 0;
  virtual bool Accepts(const Layer& layer) const = 0;
  // The executable does not refer to the network or to its values.
  virtual Status Compile(const Network& network, Environment& environment, std::unique_ptr<Executable>& executable) = 0;
};

}  // namespace tailor::delegate
