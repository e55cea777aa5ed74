// Turns layers into launches.
#pragma once

#include <functional>
#include <unordered_map>

#include "tensorflow_lite/cuda/blas.h"
#include "tensorflow_lite/cuda/fuse.h"
#include "tensorflow_lite/cuda/launch.h"

namespace tailor::cuda {

// Whether this build has the kernels for a layer.
bool CanSchedule(const delegate::Layer& layer, bool has_blas);

// A program whose values lie on the device, and whose steps put work on a stream. Its methods need a Device::Scope.
class Schedule {
 public:
  Schedule(Environment& environment, const Stream& stream, const Blas* blas)
      : program_(environment), stream_(stream), blas_(blas) {}

  // `ports` are the addresses of the network's inputs and outputs. The launches also refer to what `memory` gains.
  Status Build(const delegate::Network& network, const std::vector<std::byte*>& ports,
               std::vector<Device::Memory>& memory);
  Status Enqueue();

 private:
  Value* OnDevice(Value* value);
  Value* Placed(const Value& like, std::byte* address);
  Value* Temporary(int64_t size) { return program_.NewValue(DataType::kFloat32, {size}); }
  Status PlaceArena();

  void Emit(std::vector<Value*> inputs, Value* output, std::function<Status()> enqueue);
  template <class Kernel>
  Status Launch(const Kernel& kernel, int64_t count) const;
  // For a kernel that has `input` and `finish`.
  template <class Kernel>
  void EmitFinished(Kernel kernel, Value* input, const Fused& fused, Value* output, Value* weights = nullptr);
  void EmitProducts(const delegate::Product& product, Value* left, const Fused& fused);

  void Add(const delegate::Convolution& convolution, const Fused& fused);
  void Add(const delegate::Product& product, const Fused& fused);
  void Add(const delegate::Map& map, const Fused& fused);
  void Add(const delegate::Copy& copy, const Fused& fused);
  void Add(const delegate::Pool& pool, const Fused& fused);
  void Add(const delegate::Resize& resize, const Fused& fused);
  void Add(const delegate::Reduce& reduce, const Fused& fused);

  Program program_;
  const Stream& stream_;
  const Blas* blas_;
  std::unordered_map<Value*, Value*> on_device_;
  std::vector<Device::Memory> memory_;
};

}  // namespace tailor::cuda
