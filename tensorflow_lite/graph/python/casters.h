// How the graph's types cross into Python. _native.pyi documents them.
#pragma once

#include <nanobind/nanobind.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/vector.h>

#include "tensorflow_lite/graph/function.h"

namespace tailor::graph::python {

template <class T>
struct Held {
  std::shared_ptr<const T> pointer;
  const T* operator->() const { return pointer.get(); }
  const T& operator*() const { return *pointer; }
};

// The class to make for a T. That for symbols is written in Python, and is set once, at import.
template <class T>
inline PyObject* class_for;

}  // namespace tailor::graph::python

namespace nanobind::detail {

template <class T>
struct type_caster<std::shared_ptr<const T>> {
  using Held = tailor::graph::python::Held<T>;

  NB_TYPE_CASTER(std::shared_ptr<const T>, const_name("object"))

  bool from_python(handle source, uint32_t, cleanup_list*) noexcept {
    const bool is_held =
        PyObject_TypeCheck(source.ptr(), reinterpret_cast<PyTypeObject*>(tailor::graph::python::class_for<T>)) &&
        inst_ready(source);
    value = is_held ? inst_ptr<Held>(source)->pointer : nullptr;
    return is_held || (source.is_none() && std::is_same_v<T, tailor::graph::Symbol>);
  }

  static handle from_cpp(const Value& pointer, rv_policy, cleanup_list*) noexcept {
    if (!pointer) return none().release();
    object held = inst_alloc(tailor::graph::python::class_for<T>);
    new (inst_ptr<Held>(held)) Held{pointer};
    inst_mark_ready(held);
    return held.release();
  }
};

// Names in a file need not be UTF-8, and must come back as they were.
template <>
struct type_caster<std::string> {
  NB_TYPE_CASTER(std::string, const_name("str"))

  bool from_python(handle source, uint32_t, cleanup_list*) noexcept {
    const bool is_text = PyUnicode_Check(source.ptr());
    const object encoded =
        is_text ? steal(PyUnicode_AsEncodedString(source.ptr(), "utf-8", "surrogateescape")) : borrow(source);
    if (!encoded.is_valid()) PyErr_Clear();
    if (!encoded.is_valid() || !PyBytes_Check(encoded.ptr())) return false;
    value.assign(PyBytes_AsString(encoded.ptr()), PyBytes_Size(encoded.ptr()));
    return true;
  }

  static handle from_cpp(const std::string& text, rv_policy, cleanup_list*) noexcept {
    return PyUnicode_DecodeUTF8(text.data(), text.size(), "surrogateescape");
  }
};

}  // namespace nanobind::detail
