#pragma once

#include "tensorflow_lite/cuda/device.h"
#include "tensorflow_lite/delegate/backend.h"

namespace tailor::cuda {

// Runs each network as one CUDA graph. Without the name of a cuBLAS library, matrix products stay on the CPU.
Status MakeBackend(std::shared_ptr<Stream> stream, const std::string& blas_library,
                   std::unique_ptr<delegate::Backend>& backend);

}  // namespace tailor::cuda
