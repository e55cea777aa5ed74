#include "tensorflow_lite/python/convert.h"

namespace tailor::python {

PyObject* MissingOpsError() {
  static PyObject* error;
  if (error) return error;
  if (PyObject* bases = PyTuple_Pack(2, PyExc_ValueError, PyExc_RuntimeError)) {
    error = PyErr_NewExceptionWithDoc("tensorflow_lite.interpreter.MissingOpsError",
                                      "The model needs ops that this build lacks.", bases, nullptr);
    Py_DECREF(bases);
  }
  return error;
}

PyObject* Raise(const Status& error) {
  if (PyErr_Occurred()) return nullptr;
  PyObject* type = error.code() == StatusCode::kInvalidArgument ? PyExc_ValueError
                   : error.code() == StatusCode::kMissingOps    ? MissingOpsError()
                                                                : PyExc_RuntimeError;
  if (PyObject* message = Text(error.message())) {
    PyErr_SetObject(type, message);
    Py_DECREF(message);
  }
  return nullptr;
}

PyObject* NoneOrRaise(const Status& status) { return status.ok() ? Py_NewRef(Py_None) : Raise(status); }

PyObject* Text(std::string_view text) { return PyUnicode_DecodeUTF8(text.data(), text.size(), "replace"); }

PyObject* Bytes(const void* data, size_t size) {
  return PyBytes_FromStringAndSize(static_cast<const char*>(data), size);
}

}  // namespace tailor::python
