// The extension module that a CUDA wheel adds. _cuda.pyi documents it.
#include <nanobind/nanobind.h>

#include <functional>

#include "tensorflow_lite/cuda/backend.h"
#include "tensorflow_lite/cuda/launch.h"
#include "tensorflow_lite/delegate/registry.h"
#include "tensorflow_lite/runtime/delegate.h"
#ifdef TAILOR_TENSORRT
#include "tensorflow_lite/tensorrt/backend.h"
#endif

namespace nb = nanobind;

namespace tailor::cuda {
namespace {

void Raise(const Status& status) {
  if (!status.ok()) throw nb::value_error(status.message());
}

class GpuDelegate final : public Delegate {
 public:
  using Factory = std::function<Status(std::shared_ptr<Stream>, std::unique_ptr<delegate::Backend>&)>;

  static nb::capsule Make(int device, float tolerance, Factory factory) {
    Delegate* made = new GpuDelegate(device, tolerance, std::move(factory));
    return nb::capsule(made, kCapsule, [](void* pointer) noexcept { delete static_cast<Delegate*>(pointer); });
  }

  Status Extend(const Registry& base, Options& options, std::shared_ptr<const Registry>& extended) const override {
    std::shared_ptr<Stream> stream;
    std::unique_ptr<delegate::Backend> backend;
    TAILOR_TRY(Stream::Create(device_, stream));
    TAILOR_TRY(factory_(std::move(stream), backend));
    extended = delegate::ExtendRegistry(base, options, std::move(backend), tolerance_);
    return {};
  }

 private:
  GpuDelegate(int device, float tolerance, Factory factory)
      : device_(std::make_shared<Device>(device)), tolerance_(tolerance), factory_(std::move(factory)) {}

  const std::shared_ptr<Device> device_;
  const float tolerance_;
  const Factory factory_;
};

nb::list Devices() {
  std::vector<DeviceInfo> devices;
  Raise(ListDevices(devices));
  nb::list list;
  for (const DeviceInfo& device : devices) {
    list.append(nb::make_tuple(device.name.c_str(), device.major, device.minor, device.memory_bytes));
  }
  return list;
}

void CheckKernels(int index) {
  const Device device(index);
  const Device::Scope scope(device);
  Raise(Check(CheckKernelImage(), "load the kernels"));
}

}  // namespace
}  // namespace tailor::cuda

NB_MODULE(_cuda, module) {
  using namespace tailor;
  using cuda::GpuDelegate;
  module.def("devices", cuda::Devices);
  module.def("check_kernels", cuda::CheckKernels);
  module.def("cuda_delegate", [](int device, float tolerance, nb::bytes blas_library) {
    return GpuDelegate::Make(device, tolerance,
                             [library = std::string(blas_library.c_str())](auto stream, auto& backend) {
                               return cuda::MakeBackend(std::move(stream), library, backend);
                             });
  });
#ifdef TAILOR_TENSORRT
  module.def("tensorrt_delegate", [](int device, float tolerance, nb::object compile) {
    return GpuDelegate::Make(device, tolerance, [compile](auto stream, auto& backend) {
      backend = tensorrt::MakeBackend(std::move(stream), compile.ptr());
      return Status();
    });
  });
#endif
}
