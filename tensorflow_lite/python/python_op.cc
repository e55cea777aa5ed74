#include "tensorflow_lite/python/python_op.h"

namespace tailor::python {
namespace {

TfLiteStatus Call(TailorNode* node, const char* method) {
  const PyGILState_STATE gil = PyGILState_Ensure();
  PyObject* result = PyErr_Occurred() ? nullptr
                                      : PyObject_CallMethod(static_cast<PyObject*>(node->user_data), "_serve", "Ns",
                                                            PyLong_FromVoidPtr(node), method);
  const bool served = result == Py_True;
  Py_DecRef(result);
  PyGILState_Release(gil);
  return served ? kTfLiteOk : kTfLiteError;
}

}  // namespace

void AddPythonOp(TailorOpRegistry& registry, const char* name, PyObject* op) {
  const TailorOp added{.version = TAILOR_OP_VERSION,
                       .name = name,
                       .user_data = op,
                       .prepare = [](TailorNode* node) { return Call(node, "_prepare"); },
                       .invoke = [](TailorNode* node) { return Call(node, "_invoke"); }};
  registry.add(&registry, &added);
}

}  // namespace tailor::python
