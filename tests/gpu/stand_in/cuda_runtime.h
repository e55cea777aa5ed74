// Lets a host compiler build a CUDA source whose threads share nothing.
#pragma once

#include "cuda_runtime_api.h"

#define __global__

struct dim3 {
  dim3(unsigned x = 1) : x(x) {}
  unsigned x;
};

// One kernel runs at a time.
inline dim3 blockIdx, threadIdx;

struct cudaFuncAttributes {};

template <class Function>
cudaError_t cudaFuncGetAttributes(cudaFuncAttributes*, Function*) {
  return StandInCheckImage();
}

template <class A, class B>
cudaError_t cudaLaunchKernel(void (*kernel)(A, B), dim3 grid, dim3 block, void** arguments, size_t,
                             cudaStream_t stream) {
  if (grid.x == 0 || block.x > 1024) return cudaErrorInvalidValue;
  const struct Launch {
    void (*kernel)(A, B);
    unsigned blocks, threads;
    A a;
    B b;
  } launch{kernel, grid.x, block.x, *static_cast<A*>(arguments[0]), *static_cast<B*>(arguments[1])};
  const auto run = [](const void* closure) {
    const Launch& it = *static_cast<const Launch*>(closure);
    // Backwards, since a GPU promises no order.
    for (blockIdx.x = it.blocks; blockIdx.x-- > 0;) {
      for (threadIdx.x = it.threads; threadIdx.x-- > 0;) it.kernel(it.a, it.b);
    }
  };
  return StandInLaunch(run, &launch, sizeof launch, stream);
}
