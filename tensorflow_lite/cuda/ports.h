#pragma once

#include "tensorflow_lite/cuda/device.h"
#include "tensorflow_lite/delegate/backend.h"

namespace tailor::cuda {

// An executable's inputs and outputs. They lie side by side, in pinned memory and again on the device, so that a run
// makes one copy each way.
class Ports : public delegate::Executable {
 public:
  explicit Ports(std::shared_ptr<Stream> stream) : stream_(std::move(stream)) {}

  float* input(size_t position) const final { return reinterpret_cast<float*>(host_.get() + offsets_[position]); }
  const float* output(size_t position) const final { return input(inputs_ + position); }

 protected:
  // All of these need a Device::Scope.
  Status Allocate(const delegate::Network& network);
  // The inputs, then the outputs.
  std::vector<std::byte*> DeviceAddresses() const;
  Status EnqueueUpload() const;
  Status EnqueueDownload() const;

  const std::shared_ptr<Stream> stream_;

 private:
  size_t inputs_ = 0;
  std::vector<size_t> offsets_;  // with the end last
  Device::Memory host_, device_;
};

}  // namespace tailor::cuda
