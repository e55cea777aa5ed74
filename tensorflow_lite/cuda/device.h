// A GPU, and owners for what the CUDA runtime allocates on it.
#pragma once

#include <cuda_runtime_api.h>

#include <memory>
#include <mutex>
#include <string>
#include <unordered_map>
#include <vector>

#include "tensorflow_lite/core/constant.h"

namespace tailor::cuda {

// `action` completes "CUDA could not ...".
Status Check(cudaError_t error, const char* action);

struct DeviceInfo {
  std::string name;
  int major, minor;  // its compute capability
  size_t memory_bytes;
};

// Fails, with the reason, where there is no driver or no GPU.
Status ListDevices(std::vector<DeviceInfo>& devices);

// Shared by every interpreter that was given one delegate.
class Device : public std::enable_shared_from_this<Device> {
 public:
  using Memory = std::shared_ptr<std::byte>;

  explicit Device(int index) : index_(index) {}

  // Makes the device this thread's current one, and afterwards puts back the one that other libraries may rely on.
  class Scope {
   public:
    explicit Scope(const Device& device);
    ~Scope();

   private:
    int outer_;
    bool changed_;
  };

  // These three need a Scope.
  Status Allocate(size_t bytes, Memory& memory);
  // Host memory that the device can copy to and from without the driver's help.
  Status AllocatePinned(size_t bytes, Memory& memory);
  // One copy of a constant serves all who ask while it is in use.
  Status Upload(const std::shared_ptr<Constant>& constant, cudaStream_t stream, Memory& memory);

  // Held while a stream is captured. Freeing memory waits for the whole device, which would spoil the capture.
  std::recursive_mutex capture_mutex;

 private:
  Memory Own(void* pointer, cudaError_t (*release)(void*), std::shared_ptr<Constant> source = nullptr);

  const int index_;
  std::unordered_map<const Constant*, std::weak_ptr<std::byte>> constants_;  // under capture_mutex
};

// One interpreter's queue of work.
class Stream {
 public:
  static Status Create(std::shared_ptr<Device> device, std::shared_ptr<Stream>& stream);
  ~Stream();

  Device& device() const { return *device_; }
  cudaStream_t get() const { return stream_; }
  Status Wait() const { return Check(cudaStreamSynchronize(stream_), "finish a run"); }

 private:
  std::shared_ptr<Device> device_;
  cudaStream_t stream_ = nullptr;
};

}  // namespace tailor::cuda
