// The one source that nvcc or clang compiles. The TAILOR_WITH_ macros say which kernels the selected ops need.
#include "tensorflow_lite/cuda/launch.h"

#include <cuda_runtime.h>

namespace tailor::cuda {
namespace {

constexpr uint32_t kBlockSize = 128;

template <class Kernel>
__global__ void ForEachIndex(const Kernel kernel, const uint32_t count) {
  const uint32_t index = blockIdx.x * kBlockSize + threadIdx.x;
  if (index < count) kernel(index);
}

template <class Kernel>
cudaError_t Launch(const void* kernel, uint32_t count, cudaStream_t stream) {
  static_assert(sizeof(Kernel) <= 4000, "a kernel's parameters are limited to 4 KiB");
  void* arguments[] = {const_cast<void*>(kernel), &count};
  const dim3 blocks((count + kBlockSize - 1) / kBlockSize);
  return cudaLaunchKernel(ForEachIndex<Kernel>, blocks, dim3(kBlockSize), arguments, 0, stream);
}

template <class Kernel, bool kSelected>
Launcher LauncherIf() {
  if constexpr (kSelected) {
    return Launch<Kernel>;
  } else {
    return nullptr;
  }
}

}  // namespace

Launcher FindLauncher(KernelId id) {
  switch (id) {
    case KernelId::kMap:
      return Launch<MapKernel>;
    case KernelId::kCopy:
      return LauncherIf<CopyKernel, TAILOR_WITH_COPY>();
    case KernelId::kConvolve:
      return LauncherIf<ConvolveKernel, TAILOR_WITH_CONVOLVE>();
    case KernelId::kUnfold:
      return LauncherIf<UnfoldKernel, TAILOR_WITH_UNFOLD>();
    case KernelId::kPool:
      return LauncherIf<PoolKernel, TAILOR_WITH_POOL>();
    case KernelId::kResize:
      return LauncherIf<ResizeKernel, TAILOR_WITH_RESIZE>();
    case KernelId::kReduce:
      return LauncherIf<ReduceKernel, TAILOR_WITH_REDUCE>();
  }
  return nullptr;
}

cudaError_t CheckKernelImage() {
  cudaFuncAttributes attributes;
  return cudaFuncGetAttributes(&attributes, ForEachIndex<MapKernel>);
}

}  // namespace tailor::cuda
