#pragma once

#include <Python.h>

#include "tensorflow/lite/c/tailor_op.h"

namespace tailor::python {

// Adds a `custom_op.CustomOp`, which must outlive the interpreter. An exception that it lets through, such as
// KeyboardInterrupt, fails the node and stays set for the interpreter's caller. A ctypes callback would lose it.
void AddPythonOp(TailorOpRegistry& registry, const char* name, PyObject* op);

}  // namespace tailor::python
