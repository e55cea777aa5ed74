// The border between nvcc's code and ours. The two use different C++ libraries, so only plain data crosses it.
#pragma once

#include <cuda_runtime_api.h>

#include "tensorflow_lite/cuda/kernels.h"

namespace tailor::cuda {

// Calls `kernel` for each index below `count`.
using Launcher = cudaError_t (*)(const void* kernel, uint32_t count, cudaStream_t stream);

// Null for a kernel that no selected op needs.
Launcher FindLauncher(KernelId id);

// Fails if this build has no code that the current device can run.
cudaError_t CheckKernelImage();

}  // namespace tailor::cuda
