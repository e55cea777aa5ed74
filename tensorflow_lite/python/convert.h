// Statuses, text and lists as Python objects. Here and in the rest of this folder, a function that returns an object
// gives a new reference, or null with a Python exception set.
#pragma once

#include <Python.h>

#include <string_view>

#include "tensorflow_lite/core/status.h"

namespace tailor::python {

// Both a ValueError and a RuntimeError. Borrowed.
PyObject* MissingOpsError();

// Sets the exception for an error, unless Python code that ran meanwhile has set one. Returns null.
PyObject* Raise(const Status& error);
PyObject* NoneOrRaise(const Status& status);

// Names in a model file need not be valid UTF-8.
PyObject* Text(std::string_view text);

PyObject* Bytes(const void* data, size_t size);

template <class Range, class Convert>
PyObject* List(const Range& elements, const Convert& convert) {
  PyObject* list = PyList_New(elements.size());
  for (size_t i = 0; list && i < elements.size(); ++i) {
    PyObject* item = convert(elements[i]);
    if (!item || PyList_SetItem(list, i, item) < 0) Py_CLEAR(list);
  }
  return list;
}

}  // namespace tailor::python
