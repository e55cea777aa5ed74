// The extension module. Its classes are the native bases of those in interpreter.py; _core.pyi documents them.
#include <nanobind/nanobind.h>

#include "tensorflow_lite/python/convert.h"
#include "tensorflow_lite/python/model_file.h"
#include "tensorflow_lite/python/numpy_api.h"
#include "tensorflow_lite/python/python_op.h"
#include "tensorflow_lite/python/session.h"
#include "tensorflow_lite/runtime/choose_isa.h"

namespace nb = nanobind;

namespace tailor::python {
namespace {

nb::object Checked(PyObject* result) {
  if (!result) nb::raise_python_error();
  return nb::steal(result);
}

template <auto kMethod, class Class, class... Arguments>
auto BindAs(PyObject* (Class::*)(Arguments...)) {
  return [](Class& self, Arguments... arguments) { return Checked((self.*kMethod)(arguments...)); };
}

template <auto kMethod, class Class, class... Arguments>
auto BindAs(PyObject* (Class::*)(Arguments...) const) {
  return [](const Class& self, Arguments... arguments) { return Checked((self.*kMethod)(arguments...)); };
}

// A method that returns a new reference or null, as a function that nanobind can call.
template <auto kMethod>
auto Bind() {
  return BindAs<kMethod>(kMethod);
}

// set_tensor, invoke and get_tensor are most of a small model's time, so they are plain method slots. They serve the
// usual call, and pass keywords, conversions and complaints on to methods written in Python.

Session* SessionOf(PyObject* self) {
  if (nb::inst_ready(self)) [[likely]]
    return nb::inst_ptr<Session>(self);
  PyErr_SetString(PyExc_RuntimeError, "Interpreter.__init__ has not run");
  return nullptr;
}

// Negative for anything but an integer that could be an index.
long PlainIndex(PyObject* object) {
  int overflow;
  const long index = PyLong_AsLongAndOverflow(object, &overflow);
  if (index < 0) PyErr_Clear();
  return index;
}

[[gnu::cold]] PyObject* Forward(PyObject* self, const char* method, PyObject* const* arguments, Py_ssize_t count,
                                PyObject* keywords) {
  const Py_ssize_t total = count + (keywords ? PyTuple_Size(keywords) : 0);
  PyObject* values = List(std::span(arguments, total), [](PyObject* value) { return Py_NewRef(value); });
  return PyObject_CallMethod(self, "_forward", "sNO", method, values, keywords ? keywords : Py_None);
}

PyObject* SetTensor(PyObject* self, PyObject* const* arguments, Py_ssize_t count, PyObject* keywords) {
  if (const long tensor = count == 2 && !keywords ? PlainIndex(arguments[0]) : -1; tensor >= 0) {
    Session* session = SessionOf(self);
    PyObject* written = session ? session->Write(tensor, 0, arguments[1]) : nullptr;
    if (!written) return nullptr;
    const bool done = written == Py_True;
    Py_DECREF(written);
    if (done) return Py_NewRef(Py_None);
  }
  return Forward(self, "_set_tensor", arguments, count, keywords);
}

PyObject* Invoke(PyObject* self, PyObject*) {
  Session* session = SessionOf(self);
  return session ? session->Invoke(0) : nullptr;
}

PyObject* GetTensor(PyObject* self, PyObject* const* arguments, Py_ssize_t count, PyObject* keywords) {
  if (const long tensor = count == 1 && !keywords ? PlainIndex(arguments[0]) : -1; tensor >= 0) {
    Session* session = SessionOf(self);
    PyObject* value = session ? session->Read(tensor, 0) : nullptr;
    if (!value || !PyBytes_CheckExact(value)) return value;
    Py_DECREF(value);
  }
  return Forward(self, "_get_tensor", arguments, count, keywords);
}

template <class Function>
PyCFunction AsMethod(Function* function) {
  return reinterpret_cast<PyCFunction>(reinterpret_cast<void (*)()>(function));
}

PyMethodDef fast_methods[] = {
    {"set_tensor", AsMethod(SetTensor), METH_FASTCALL | METH_KEYWORDS,
     "set_tensor($self, tensor_index, value)\n--\n\nCopies a value of the tensor's dtype and shape into it."},
    {"invoke", Invoke, METH_NOARGS, "invoke($self)\n--\n\nRuns the model. Other threads go on meanwhile."},
    {"get_tensor", AsMethod(GetTensor), METH_FASTCALL | METH_KEYWORDS,
     "get_tensor($self, tensor_index, subgraph_index=0)\n--\n\nA copy of a tensor's value."},
};

// Python has a quicker way to call a method that the object's own class defines, so the subclass gets them.
void AddFastMethods(nb::type_object_t<Session> subclass) {
  for (PyMethodDef& method : fast_methods) {
    nb::setattr(subclass, method.ml_name,
                Checked(PyDescr_NewMethod(reinterpret_cast<PyTypeObject*>(subclass.ptr()), &method)));
  }
}

std::string_view ViewOf(const nb::bytes& bytes) { return {bytes.c_str(), bytes.size()}; }

Shape ShapeOf(const nb::list& dimensions) {
  Shape shape;
  for (nb::handle dimension : dimensions) shape.Append(nb::cast<int64_t>(dimension));
  return shape;
}

// Builds the object in place, and leaves it unbuilt if `start` raises.
template <class Class, class Start>
void Construct(Class* self, const Start& start) {
  PyObject* result = start(*new (self) Class());
  if (!result) self->~Class();
  Checked(result);
}

void DefineModel(nb::module_& module) {
  nb::class_<ModelFile>(module, "Model")
      .def("__init__",
           [](ModelFile* self, nb::handle source, bool is_path) {
             Construct(self, [&](ModelFile& file) { return file.Load(source.ptr(), is_path); });
           })
      .def("content", Bind<&ModelFile::Content>())
      .def("subgraphs", Bind<&ModelFile::Subgraphs>())
      .def("signatures", Bind<&ModelFile::Signatures>())
      .def("metadata", Bind<&ModelFile::Metadata>())
      .def("nodes", Bind<&ModelFile::Nodes>())
      .def("details", Bind<&ModelFile::Details>())
      .def("storage", Bind<&ModelFile::Storage>());
}

void DefineSession(nb::module_& module) {
  nb::class_<Session>(module, "Session")
      .def("__init__",
           [](Session* self, const ModelFile& file, int threads, bool keep_all_tensors, bool rewrite,
              nb::tuple registerers, nb::args delegates) {
             Options options{.threads = threads, .keep_all_tensors = keep_all_tensors, .rewrite = rewrite};
             c::CustomOps custom_ops;
             for (nb::handle registerer : registerers) {
               registerer(reinterpret_cast<uintptr_t>(static_cast<TailorOpRegistry*>(&custom_ops)));
             }
             const void* delegate =
                 delegates.empty() ? nullptr : nb::borrow<nb::capsule>(delegates[0]).data(Delegate::kCapsule);
             Construct(self, [&](Session& session) {
               return session.Open(file, std::move(options), custom_ops, static_cast<const Delegate*>(delegate));
             });
           })
      .def("_allocate", Bind<&Session::Allocate>())
      .def("_invoke", Bind<&Session::Invoke>())
      .def("_peak", Bind<&Session::Peak>())
      .def("_profile", Bind<&Session::Profile>())
      .def("_reset_variables", Bind<&Session::ResetVariables>())
      .def("_cancel", &Session::Cancel)
      .def("_details", Bind<&Session::Details>())
      .def("_read", Bind<&Session::Read>())
      .def("_plan_facts", Bind<&Session::PlanFacts>())
      .def("_save_resources", Bind<&Session::SaveResources>())
      .def("_restore_resource",
           [](Session& self, nb::bytes name, int type, nb::list shape, nb::bytes content) {
             return Checked(self.RestoreResource(ViewOf(name), type, ShapeOf(shape), ViewOf(content)));
           })
      .def("_resize", [](Session& self, int64_t tensor, int64_t subgraph, nb::list shape,
                         bool strict) { return Checked(self.Resize(tensor, subgraph, ShapeOf(shape), strict)); })
      .def(
          "_write",
          [](Session& self, int64_t tensor, int64_t subgraph, nb::handle array) {
            return Checked(self.Write(tensor, subgraph, array.ptr()));
          },
          nb::arg(), nb::arg(), nb::arg().none())
      .def("_write_bytes",
           [](Session& self, int64_t tensor, int64_t subgraph, nb::bytes content) {
             return Checked(self.WriteBytes(tensor, subgraph, ViewOf(content)));
           })
      .def("_view", [](nb::pointer_and_handle<Session> self, int64_t tensor, bool writable) {
        return Checked(self.p->View(tensor, writable, self.h.ptr()));
      });
}

const char* InstructionSet() {
  kernels::Isa isa;
  if (const Status status = ChooseIsa(isa); !status.ok()) Checked(Raise(status));
  return kernels::Name(isa);
}

}  // namespace
}  // namespace tailor::python

NB_MODULE(_core, module) {
  using namespace tailor::python;
  // Interpreters that a daemon thread or a cycle holds at exit are no fault of the user's, and we print nothing.
  nb::set_leak_warnings(false);
  if (!numpy::Import() || !MissingOpsError()) nb::raise_python_error();
  module.attr("MissingOpsError") = nb::handle(MissingOpsError());
  module.def("instruction_set", InstructionSet);
  module.def("add_fast_methods", AddFastMethods);
  module.def("add_python_op", [](uintptr_t registry, const char* name, nb::handle op) {
    AddPythonOp(*reinterpret_cast<TailorOpRegistry*>(registry), name, op.ptr());
  });
  DefineModel(module);
  DefineSession(module);
}
