#include "tensorflow_lite/cuda/backend.h"

#include "tensorflow_lite/cuda/ports.h"
#include "tensorflow_lite/cuda/schedule.h"

namespace tailor::cuda {
namespace {

// The copy in, every kernel and the copy out, recorded once.
class GraphExecutable final : public Ports {
 public:
  GraphExecutable(std::shared_ptr<Stream> stream, std::shared_ptr<Blas> blas)
      : Ports(std::move(stream)), blas_(std::move(blas)) {}

  ~GraphExecutable() override {
    const Device::Scope scope(stream_->device());
    if (graph_) cudaGraphExecDestroy(graph_);
  }

  Status Build(const delegate::Network& network, Environment& environment) {
    const std::lock_guard lock(stream_->device().capture_mutex);
    const Device::Scope scope(stream_->device());
    TAILOR_TRY(Allocate(network));
    Schedule schedule(environment, *stream_, blas_.get());
    TAILOR_TRY(schedule.Build(network, DeviceAddresses(), memory_));
    // A plain run comes first, since loading a kernel or setting cuBLAS up cannot be captured.
    Status status = Enqueue(schedule);
    TAILOR_TRY(stream_->Wait());
    TAILOR_TRY(std::move(status));

    TAILOR_TRY(Check(cudaStreamBeginCapture(stream_->get(), cudaStreamCaptureModeThreadLocal), "begin a graph"));
    status = Enqueue(schedule);
    cudaGraph_t captured = nullptr;
    cudaError_t error = cudaStreamEndCapture(stream_->get(), &captured);
    if (status.ok() && error == cudaSuccess) error = cudaGraphInstantiateWithFlags(&graph_, captured, 0);
    if (captured) cudaGraphDestroy(captured);
    TAILOR_TRY(std::move(status));
    return Check(error, "make a graph");
  }

  Status Run() override {
    const Device::Scope scope(stream_->device());
    TAILOR_TRY(Check(cudaGraphLaunch(graph_, stream_->get()), "launch a graph"));
    return stream_->Wait();
  }

 private:
  Status Enqueue(Schedule& schedule) const {
    TAILOR_TRY(EnqueueUpload());
    TAILOR_TRY(schedule.Enqueue());
    return EnqueueDownload();
  }

  const std::shared_ptr<Blas> blas_;  // the graph uses its workspace
  std::vector<Device::Memory> memory_;
  cudaGraphExec_t graph_ = nullptr;
};

class GraphBackend final : public delegate::Backend {
 public:
  GraphBackend(std::shared_ptr<Stream> stream, std::shared_ptr<Blas> blas)
      : stream_(std::move(stream)), blas_(std::move(blas)) {}

  const char* name() const override { return "cuda"; }
  bool Accepts(const delegate::Layer& layer) const override { return CanSchedule(layer, blas_ != nullptr); }

  Status Compile(const delegate::Network& network, Environment& environment,
                 std::unique_ptr<delegate::Executable>& executable) override {
    auto graph = std::make_unique<GraphExecutable>(stream_, blas_);
    TAILOR_TRY(graph->Build(network, environment));
    executable = std::move(graph);
    return {};
  }

 private:
  const std::shared_ptr<Stream> stream_;
  const std::shared_ptr<Blas> blas_;
};

}  // namespace

Status MakeBackend(std::shared_ptr<Stream> stream, const std::string& blas_library,
                   std::unique_ptr<delegate::Backend>& backend) {
  std::shared_ptr<Blas> blas;
  if (!blas_library.empty()) TAILOR_TRY(Blas::Create(blas_library, stream, blas));
  backend = std::make_unique<GraphBackend>(std::move(stream), std::move(blas));
  return {};
}

}  // namespace tailor::cuda
