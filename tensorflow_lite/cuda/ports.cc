#include "tensorflow_lite/cuda/ports.h"

#include "tensorflow_lite/core/arithmetic.h"

namespace tailor::cuda {

Status Ports::Allocate(const delegate::Network& network) {
  constexpr int64_t kTensorAlignment = 256;  // TensorRT's
  inputs_ = network.inputs.size();
  offsets_ = {0};
  for (const auto* values : {&network.inputs, &network.outputs}) {
    for (const Value* value : *values) offsets_.push_back(offsets_.back() + RoundUp(value->bytes, kTensorAlignment));
  }
  TAILOR_TRY(stream_->device().AllocatePinned(offsets_.back(), host_));
  return stream_->device().Allocate(offsets_.back(), device_);
}

std::vector<std::byte*> Ports::DeviceAddresses() const {
  std::vector<std::byte*> addresses;
  for (size_t i = 0; i + 1 < offsets_.size(); ++i) addresses.push_back(device_.get() + offsets_[i]);
  return addresses;
}

Status Ports::EnqueueUpload() const {
  if (!inputs_) return {};
  return Check(cudaMemcpyAsync(device_.get(), host_.get(), offsets_[inputs_], cudaMemcpyHostToDevice, stream_->get()),
               "copy inputs to the GPU");
}

Status Ports::EnqueueDownload() const {
  const size_t start = offsets_[inputs_];
  return Check(cudaMemcpyAsync(host_.get() + start, device_.get() + start, offsets_.back() - start,
                               cudaMemcpyDeviceToHost, stream_->get()),
               "copy outputs from the GPU");
}

}  // namespace tailor::cuda
