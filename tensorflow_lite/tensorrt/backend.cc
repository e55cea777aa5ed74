#include "tensorflow_lite/tensorrt/backend.h"

#include <algorithm>

#include "tensorflow_lite/cuda/ports.h"
#include "tensorflow_lite/python/convert.h"
#include "tensorflow_lite/tensorrt/export.h"

namespace tailor::tensorrt {
namespace {

// Interpreters plan and run without the GIL.
class Gil {
 public:
  Gil() : state_(PyGILState_Ensure()) {}
  ~Gil() { PyGILState_Release(state_); }

 private:
  const PyGILState_STATE state_;
};

struct Release {
  void operator()(PyObject* object) const {
    const Gil gil;
    Py_DECREF(object);
  }
};
using Object = std::unique_ptr<PyObject, Release>;

// The exception stays set, and the interpreter raises it in place of this.
Status PythonRaised() { return Error("TensorRT failed"); }

class Engine final : public cuda::Ports {
 public:
  using Ports::Ports;

  ~Engine() override {
    const cuda::Device::Scope scope(stream_->device());
    enqueue_.reset();
  }

  Status Build(const delegate::Network& network, PyObject* compile) {
    const cuda::Device::Scope scope(stream_->device());
    TAILOR_TRY(Allocate(network));
    const Gil gil;
    if (PyObject* exported = Export(network)) {
      enqueue_.reset(
          PyObject_CallFunction(compile, "NN", exported, python::List(DeviceAddresses(), PyLong_FromVoidPtr)));
    }
    return enqueue_ ? Status() : PythonRaised();
  }

  Status Run() override {
    const cuda::Device::Scope scope(stream_->device());
    TAILOR_TRY(EnqueueUpload());
    Status status = Enqueue();
    if (status.ok()) status = EnqueueDownload();
    TAILOR_TRY(stream_->Wait());
    return status;
  }

 private:
  Status Enqueue() const {
    const Gil gil;
    const Object result(PyObject_CallFunction(enqueue_.get(), "N", PyLong_FromVoidPtr(stream_->get())));
    return result ? Status() : PythonRaised();
  }

  Object enqueue_;
};

class EngineBackend final : public delegate::Backend {
 public:
  EngineBackend(std::shared_ptr<cuda::Stream> stream, PyObject* compile)
      : stream_(std::move(stream)), compile_(Py_NewRef(compile)) {}

  const char* name() const override { return "tensorrt"; }

  bool Accepts(const delegate::Layer& layer) const override {
    if (const auto* pool = std::get_if<delegate::Pool>(&layer.work)) {
      return int64_t{pool->window.y.size} * pool->window.x.size < kMaxPoolVolume;
    }
    // A convolution's weights are compiled into the engine.
    return !std::holds_alternative<delegate::Convolution>(layer.work) ||
           std::all_of(layer.inputs.begin() + 1, layer.inputs.end(), [](Value* value) { return !!value->constant; });
  }

  Status Compile(const delegate::Network& network, Environment&,
                 std::unique_ptr<delegate::Executable>& executable) override {
    auto engine = std::make_unique<Engine>(stream_);
    TAILOR_TRY(engine->Build(network, compile_.get()));
    executable = std::move(engine);
    return {};
  }

 private:
  static constexpr int64_t kMaxPoolVolume = 100'000;

  const std::shared_ptr<cuda::Stream> stream_;
  const Object compile_;
};

}  // namespace

std::unique_ptr<delegate::Backend> MakeBackend(std::shared_ptr<cuda::Stream> stream, PyObject* compile) {
  return std::make_unique<EngineBackend>(std::move(stream), compile);
}

}  // namespace tailor::tensorrt
