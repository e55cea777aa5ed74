// The CUDA runtime and cuBLAS, on the host. It is as strict as a GPU where a mistake would otherwise pass unseen:
//   - work waits in its stream until someone synchronizes;
//   - device memory starts as NaN, ends at a guard page, and faults if the host touches it;
//   - a stream works only while its device is current, and nothing is allocated or awaited during a capture.
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <functional>
#include <map>
#include <mutex>
#include <utility>
#include <vector>

#include "cuda_runtime_api.h"

#pragma GCC visibility push(default)

// tests/gpu/stand_in/__init__.py declares the same.
struct Controls {
  int64_t driver_version, devices, has_image, allocations_left, spoils_downloads;
  int64_t kernels, products, graph_launches, uploads, uploaded_bytes, downloads, downloaded_bytes, last_device;
  int64_t objects;  // allocations, streams, graphs and handles that exist
};
Controls StandInControls;

struct Work {
  std::function<void()> run;
  bool computes;
};

struct StandInGraph {
  std::vector<Work> work;
};

struct StandInStream {
  int device;
  std::vector<Work> waiting;
  StandInGraph* capture = nullptr;
};

struct StandInBlas {
  cudaStream_t stream = nullptr;
  bool has_workspace = false;
};

namespace {

struct Block {
  size_t bytes;
  std::byte* pages;
  size_t page_bytes;  // without the guard
  bool on_device;

  void Expose(bool exposed) const {
    if (on_device) mprotect(pages, page_bytes, exposed ? PROT_READ | PROT_WRITE : PROT_NONE);
  }
};

Controls& controls = StandInControls;
std::recursive_mutex mutex;
std::map<const std::byte*, Block> blocks;
thread_local int current_device = 0;
thread_local bool capturing = false;

const Block* BlockOf(const void* pointer, size_t bytes) {
  const auto* start = static_cast<const std::byte*>(pointer);
  auto found = blocks.upper_bound(start);
  if (found == blocks.begin()) return nullptr;
  --found;
  return start + bytes <= found->first + found->second.bytes ? &found->second : nullptr;
}

bool IsOnDevice(const void* pointer, size_t bytes) {
  const Block* block = BlockOf(pointer, bytes);
  return block && block->on_device;
}

cudaError_t Allocate(void** pointer, size_t bytes, bool on_device) {
  const std::lock_guard lock(mutex);
  if (capturing) return cudaErrorStreamCaptureUnsupported;
  if (controls.allocations_left-- == 0) return cudaErrorMemoryAllocation;
  const size_t page = getpagesize(), aligned = (bytes + 3) / 4 * 4, page_bytes = (aligned + page - 1) / page * page;
  auto* pages =
      static_cast<std::byte*>(mmap(nullptr, page_bytes + page, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0));
  if (pages == MAP_FAILED) return cudaErrorMemoryAllocation;
  mprotect(pages, page_bytes, PROT_READ | PROT_WRITE);
  if (bytes < (32 << 20)) std::memset(pages, 0xff, page_bytes);  // cuBLAS's workspace would take long
  *pointer = pages + page_bytes - aligned;
  (blocks[static_cast<std::byte*>(*pointer)] = {bytes, pages, page_bytes, on_device}).Expose(false);
  ++controls.objects;
  return cudaSuccess;
}

cudaError_t Free(void* pointer, bool on_device) {
  const std::lock_guard lock(mutex);
  const auto found = blocks.find(static_cast<std::byte*>(pointer));
  if (capturing || found == blocks.end() || found->second.on_device != on_device) return cudaErrorInvalidValue;
  munmap(found->second.pages, found->second.page_bytes + getpagesize());
  blocks.erase(found);
  --controls.objects;
  return cudaSuccess;
}

cudaError_t Enqueue(cudaStream_t stream, Work work) {
  if (!stream || stream->device != current_device) return cudaErrorInvalidResourceHandle;
  (stream->capture ? stream->capture->work : stream->waiting).push_back(std::move(work));
  return cudaSuccess;
}

template <class Object>
Object* Make(Object object) {
  const std::lock_guard lock(mutex);
  ++controls.objects;
  return new Object(std::move(object));
}

template <class Object>
cudaError_t Destroy(Object* object) {
  const std::lock_guard lock(mutex);
  --controls.objects;
  delete object;
  return cudaSuccess;
}

}  // namespace

extern "C" {

const char* cudaGetErrorString(cudaError_t error) {
  return error == cudaErrorMemoryAllocation         ? "out of memory"
         : error == cudaErrorNoDevice               ? "no CUDA-capable device is detected"
         : error == cudaErrorNoKernelImageForDevice ? "no kernel image is available for execution on the device"
                                                    : "the stand-in refuses that";
}

cudaError_t cudaDriverGetVersion(int* version) {
  *version = controls.driver_version;
  return cudaSuccess;
}

cudaError_t cudaGetDeviceCount(int* count) {
  *count = controls.devices;
  return controls.driver_version < CUDART_VERSION ? cudaErrorInsufficientDriver
         : *count                                 ? cudaSuccess
                                                  : cudaErrorNoDevice;
}

cudaError_t cudaGetDeviceProperties(cudaDeviceProp* properties, int device) {
  *properties = {"Stand-in", size_t{1} << 33, 8 + device, 0};
  return cudaSuccess;
}

cudaError_t cudaGetDevice(int* device) {
  *device = current_device;
  return cudaSuccess;
}

cudaError_t cudaSetDevice(int device) {
  current_device = device;
  return cudaSuccess;
}

cudaError_t cudaMalloc(void** pointer, size_t bytes) { return Allocate(pointer, bytes, true); }
cudaError_t cudaMallocHost(void** pointer, size_t bytes) { return Allocate(pointer, bytes, false); }
cudaError_t cudaFree(void* pointer) { return Free(pointer, true); }
cudaError_t cudaFreeHost(void* pointer) { return Free(pointer, false); }

cudaError_t cudaMemcpyAsync(void* target, const void* source, size_t bytes, cudaMemcpyKind kind, cudaStream_t stream) {
  const std::lock_guard lock(mutex);
  const bool up = kind == cudaMemcpyHostToDevice;
  const void *device = up ? target : source, *host = up ? source : target;
  if (!IsOnDevice(device, bytes) || IsOnDevice(host, 1)) return cudaErrorInvalidValue;
  if (stream->capture && !BlockOf(host, bytes)) return cudaErrorStreamCaptureUnsupported;
  const auto copy = [=] {
    BlockOf(device, bytes)->Expose(true);
    std::memcpy(target, source, bytes);
    if (!up && controls.spoils_downloads) *static_cast<float*>(target) += 1;
    BlockOf(device, bytes)->Expose(false);
    ++(up ? controls.uploads : controls.downloads);
    (up ? controls.uploaded_bytes : controls.downloaded_bytes) += bytes;
  };
  return Enqueue(stream, {copy, false});
}

cudaError_t cudaStreamCreateWithFlags(cudaStream_t* stream, unsigned) {
  *stream = Make(StandInStream{current_device});
  return cudaSuccess;
}

cudaError_t cudaStreamDestroy(cudaStream_t stream) { return Destroy(stream); }

cudaError_t cudaStreamSynchronize(cudaStream_t stream) {
  const std::lock_guard lock(mutex);
  if (stream->capture) return cudaErrorStreamCaptureUnsupported;
  bool exposed = false;
  const auto expose = [&](bool wanted) {
    if (std::exchange(exposed, wanted) == wanted) return;
    for (const auto& [start, block] : blocks) block.Expose(wanted);
  };
  for (const Work& work : std::exchange(stream->waiting, {})) {
    expose(work.computes);
    work.run();
  }
  expose(false);
  controls.last_device = stream->device;
  return cudaSuccess;
}

cudaError_t cudaStreamBeginCapture(cudaStream_t stream, cudaStreamCaptureMode) {
  stream->capture = Make(StandInGraph{});
  capturing = true;
  return cudaSuccess;
}

cudaError_t cudaStreamEndCapture(cudaStream_t stream, cudaGraph_t* graph) {
  *graph = std::exchange(stream->capture, nullptr);
  capturing = false;
  return cudaSuccess;
}

cudaError_t cudaGraphInstantiateWithFlags(cudaGraphExec_t* executable, cudaGraph_t graph, unsigned long long) {
  *executable = Make(*graph);
  return cudaSuccess;
}

cudaError_t cudaGraphLaunch(cudaGraphExec_t executable, cudaStream_t stream) {
  const std::lock_guard lock(mutex);
  ++controls.graph_launches;
  for (const Work& work : executable->work) {
    if (const cudaError_t error = Enqueue(stream, work)) return error;
  }
  return cudaSuccess;
}

cudaError_t cudaGraphDestroy(cudaGraph_t graph) { return Destroy(graph); }
cudaError_t cudaGraphExecDestroy(cudaGraphExec_t executable) { return Destroy(executable); }

cudaError_t StandInLaunch(void (*run)(const void*), const void* closure, size_t bytes, cudaStream_t stream) {
  const auto* start = static_cast<const std::byte*>(closure);
  const auto launch = [run, copy = std::vector(start, start + bytes)] {
    run(copy.data());
    ++controls.kernels;
  };
  return Enqueue(stream, {launch, true});
}

cudaError_t StandInCheckImage() { return controls.has_image ? cudaSuccess : cudaErrorNoKernelImageForDevice; }

int cublasCreate_v2(StandInBlas** handle) {
  *handle = Make(StandInBlas{});
  return 0;
}

int cublasDestroy_v2(StandInBlas* handle) { return Destroy(handle); }
const char* cublasGetStatusString(int) { return "CUBLAS_STATUS_INVALID_VALUE"; }

int cublasSetStream_v2(StandInBlas* handle, cudaStream_t stream) {
  *handle = {stream, false};
  return 0;
}

int cublasSetWorkspace_v2(StandInBlas* handle, void* workspace, size_t bytes) {
  const std::lock_guard lock(mutex);
  handle->has_workspace = IsOnDevice(workspace, bytes);
  return !handle->has_workspace;
}

// C = alpha op(A) op(B) + beta C, where op(A) is m by k and each matrix is stored by columns.
int cublasSgemmStridedBatched(StandInBlas* handle, int transpose_a, int transpose_b, int m, int n, int k,
                              const float* alpha, const float* a, int lda, long long stride_a, const float* b, int ldb,
                              long long stride_b, const float* beta, float* c, int ldc, long long stride_c, int count) {
  const std::lock_guard lock(mutex);
  if (!handle->has_workspace || lda < (transpose_a ? k : m) || ldb < (transpose_b ? n : k) || ldc < m) return 7;
  if (!IsOnDevice(a, 4) || !IsOnDevice(b, 4) || !IsOnDevice(c, 4)) return 7;
  const auto multiply = [=, alpha = *alpha, beta = *beta] {
    for (int64_t matrix = 0; matrix < count; ++matrix) {
      for (int64_t j = 0; j < n; ++j) {
        for (int64_t i = 0; i < m; ++i) {
          const float* row = a + matrix * stride_a + (transpose_a ? i * lda : i);
          const float* column = b + matrix * stride_b + (transpose_b ? j : j * ldb);
          float sum = 0;
          for (int64_t p = 0; p < k; ++p) sum += row[transpose_a ? p : p * lda] * column[transpose_b ? p * ldb : p];
          float& result = c[matrix * stride_c + j * ldc + i];
          result = alpha * sum + (beta == 0 ? 0 : beta * result);
        }
      }
    }
    ++controls.products;
  };
  return Enqueue(handle->stream, {multiply, true});
}

}  // extern "C"

#pragma GCC visibility pop
