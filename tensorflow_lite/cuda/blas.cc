#include "tensorflow_lite/cuda/blas.h"

#include <dlfcn.h>

namespace tailor::cuda {
namespace {

// What NVIDIA recommends for Hopper. Without a workspace of ours, cuBLAS would allocate inside the graph.
constexpr size_t kWorkspaceBytes = 32 << 20;

template <class Function>
Status Find(void* library, const char* name, Function*& function) {
  function = reinterpret_cast<Function*>(dlsym(library, name));
  TAILOR_REQUIRE(function, "cuBLAS lacks %s", name);
  return {};
}

}  // namespace

Status Blas::Create(const std::string& path, std::shared_ptr<Stream> stream, std::shared_ptr<Blas>& blas) {
  void* library = dlopen(path.c_str(), RTLD_NOW);  // never closed, since graphs hold its kernels
  TAILOR_REQUIRE(library, "cuBLAS does not load: %s", dlerror());
  blas = std::make_shared<Blas>();
  int (*create)(Handle*);
  int (*set_stream)(Handle, cudaStream_t);
  int (*set_workspace)(Handle, void*, size_t);
  TAILOR_TRY(Find(library, "cublasCreate_v2", create));
  TAILOR_TRY(Find(library, "cublasSetStream_v2", set_stream));
  TAILOR_TRY(Find(library, "cublasSetWorkspace_v2", set_workspace));
  TAILOR_TRY(Find(library, "cublasGetStatusString", blas->describe_));
  TAILOR_TRY(Find(library, "cublasDestroy_v2", blas->destroy_));
  TAILOR_TRY(Find(library, "cublasSgemmStridedBatched", blas->multiply_));

  const std::lock_guard lock(stream->device().capture_mutex);
  const Device::Scope scope(stream->device());
  blas->stream_ = stream;
  TAILOR_TRY(stream->device().Allocate(kWorkspaceBytes, blas->workspace_));
  TAILOR_TRY(blas->Check(create(&blas->handle_), "start"));
  // In this order: setting the stream forgets the workspace.
  TAILOR_TRY(blas->Check(set_stream(blas->handle_, stream->get()), "take a stream"));
  return blas->Check(set_workspace(blas->handle_, blas->workspace_.get(), kWorkspaceBytes), "take a workspace");
}

Blas::~Blas() {
  if (!handle_) return;
  const std::lock_guard lock(stream_->device().capture_mutex);
  const Device::Scope scope(stream_->device());
  destroy_(handle_);
}

Status Blas::Check(int status, const char* action) const {
  TAILOR_REQUIRE(status == 0, "cuBLAS could not %s: %s", action, describe_(status));
  return {};
}

// cuBLAS stores columns, so it sees each matrix transposed: it computes output' = right' * left'.
Status Blas::Enqueue(const MatrixProducts& p) const {
  constexpr int kAsStored = 0, kTransposed = 1;
  const float one = 1, zero = 0;
  return Check(multiply_(handle_, p.columns_last ? kAsStored : kTransposed, kAsStored, p.columns, p.rows, p.depth, &one,
                         p.right, p.columns_last ? p.columns : p.depth, p.right_stride, p.left, p.depth, p.left_stride,
                         &zero, p.output, p.columns, int64_t{p.rows} * p.columns, p.count),
               "multiply matrices");
}

}  // namespace tailor::cuda
