#pragma once

#include <Python.h>

#include "tensorflow_lite/cuda/device.h"
#include "tensorflow_lite/delegate/backend.h"

namespace tailor::tensorrt {

// TensorRT is driven from Python. `compile` takes a network (see export.h) and the device addresses of its inputs and
// outputs, and returns a function that puts one run on a stream. Call this with the GIL.
std::unique_ptr<delegate::Backend> MakeBackend(std::shared_ptr<cuda::Stream> stream, PyObject* compile);

}  // namespace tailor::tensorrt
