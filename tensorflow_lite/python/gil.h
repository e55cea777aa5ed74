#pragma once

#include <Python.h>

namespace tailor::python {

// In place of PyEval_RestoreThread. At exit Python ends a daemon thread that asks for the GIL by unwinding its stack,
// which the handlers in nanobind's frames do not survive. Such a thread sleeps here instead, as from Python 3.14 on.
void RetakeGil(PyThreadState* thread);

}  // namespace tailor::python
