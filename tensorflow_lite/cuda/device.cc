#include "tensorflow_lite/cuda/device.h"

#include <cstring>

namespace tailor::cuda {

Status Check(cudaError_t error, const char* action) {
  if (error == cudaSuccess) return {};
  return Error(error == cudaErrorMemoryAllocation ? StatusCode::kOutOfMemory : StatusCode::kFailed,
               "CUDA could not %s: %s (error %d)", action, cudaGetErrorString(error), static_cast<int>(error));
}

Status ListDevices(std::vector<DeviceInfo>& devices) {
  int driver = 0, count = 0;
  TAILOR_TRY(Check(cudaDriverGetVersion(&driver), "find the driver's version"));
  TAILOR_REQUIRE(driver, "no NVIDIA driver is installed (libcuda.so.1 does not load)");
  const cudaError_t error = cudaGetDeviceCount(&count);
  TAILOR_REQUIRE(error != cudaErrorInsufficientDriver,
                 "the NVIDIA driver serves CUDA up to %d.%d, and this wheel was built with CUDA %d.%d", driver / 1000,
                 driver % 1000 / 10, CUDART_VERSION / 1000, CUDART_VERSION % 1000 / 10);
  TAILOR_TRY(Check(error, "find a GPU"));
  for (int index = 0; index < count; ++index) {
    cudaDeviceProp properties;
    TAILOR_TRY(Check(cudaGetDeviceProperties(&properties, index), "describe a GPU"));
    devices.push_back({properties.name, properties.major, properties.minor, properties.totalGlobalMem});
  }
  return {};
}

// A failure here shows again in the calls that follow.
Device::Scope::Scope(const Device& device) : outer_(device.index_) {
  cudaGetDevice(&outer_);
  changed_ = outer_ != device.index_;
  cudaSetDevice(device.index_);
}

Device::Scope::~Scope() {
  if (changed_) cudaSetDevice(outer_);
}

Device::Memory Device::Own(void* pointer, cudaError_t (*release)(void*), std::shared_ptr<Constant> source) {
  return Memory(static_cast<std::byte*>(pointer),
                [device = shared_from_this(), release, source = std::move(source)](std::byte* memory) {
                  const std::lock_guard lock(device->capture_mutex);
                  const Scope scope(*device);
                  release(memory);
                  const auto entry = device->constants_.find(source.get());
                  if (entry != device->constants_.end() && entry->second.expired()) device->constants_.erase(entry);
                });
}

Status Device::Allocate(size_t bytes, Memory& memory) {
  void* pointer = nullptr;
  TAILOR_TRY(Check(cudaMalloc(&pointer, bytes), "allocate GPU memory"));
  memory = Own(pointer, cudaFree);
  return {};
}

Status Device::AllocatePinned(size_t bytes, Memory& memory) {
  void* pointer = nullptr;
  TAILOR_TRY(Check(cudaMallocHost(&pointer, bytes), "allocate pinned memory"));
  std::memset(pointer, 0, bytes);
  memory = Own(pointer, cudaFreeHost);
  return {};
}

Status Device::Upload(const std::shared_ptr<Constant>& constant, cudaStream_t stream, Memory& memory) {
  const std::lock_guard lock(capture_mutex);
  if (const auto known = constants_.find(constant.get());
      known != constants_.end() && (memory = known->second.lock())) {
    return {};
  }
  void* pointer = nullptr;
  cudaError_t error = cudaMalloc(&pointer, constant->size());
  TAILOR_TRY(Check(error, "allocate GPU memory for weights"));
  memory = Own(pointer, cudaFree, constant);
  TAILOR_TRY(constant->Visit([&](const std::byte* bytes) {
    error = cudaMemcpyAsync(pointer, bytes, constant->size(), cudaMemcpyHostToDevice, stream);
    if (error == cudaSuccess) error = cudaStreamSynchronize(stream);
  }));
  TAILOR_TRY(Check(error, "copy weights to the GPU"));
  constants_[constant.get()] = memory;
  return {};
}

Status Stream::Create(std::shared_ptr<Device> device, std::shared_ptr<Stream>& stream) {
  const Device::Scope scope(*device);
  stream = std::make_shared<Stream>();
  stream->device_ = std::move(device);
  return Check(cudaStreamCreateWithFlags(&stream->stream_, cudaStreamNonBlocking), "make a stream");
}

Stream::~Stream() {
  const Device::Scope scope(*device_);
  if (stream_) cudaStreamDestroy(stream_);
}

}  // namespace tailor::cuda
