#pragma once

#include <Python.h>

#include "tensorflow_lite/delegate/network.h"

namespace tailor::tensorrt {

// The network as the tuples that gpu/trt/network.py reads. Returns a new reference, or null with an exception set.
PyObject* Export(const delegate::Network& network);

}  // namespace tailor::tensorrt
