// The little that we use of NumPy's C interface. It is looked up at import, so one binary serves NumPy 1 and 2.
#pragma once

#include <Python.h>

#include <span>

#include "tensorflow_lite/core/data_type.h"
#include "tensorflow_lite/core/shape.h"

// Functions that return a null object or false have set a Python exception.
namespace tailor::python::numpy {

bool Import();

// Borrowed. Null, with no exception, for a type that NumPy lacks.
PyObject* DtypeOf(DataType type);
// Borrowed: a class such as numpy.float32, or None.
PyObject* ScalarClassOf(DataType type);

// Whether it is an ndarray with exactly this type and shape. Sets no exception.
bool Matches(PyObject* object, DataType type, const Shape& shape);
// In C order, from an array that matches. It may overlap the target. Other threads may run meanwhile.
bool CopyElements(PyObject* object, DataType type, const Shape& shape, std::span<std::byte> target);

// These three need a type that NumPy has.
PyObject* Copy(DataType type, const Shape& shape, const void* data);
PyObject* Scalar(DataType type, const void* data);
// Takes over the reference to `owner`.
PyObject* View(DataType type, const Shape& shape, void* data, bool writable, PyObject* owner);

PyObject* Vector(std::span<const int32_t> elements);
PyObject* Vector(std::span<const float> elements);
// A shape would convert to a span of size() elements, not rank().
inline PyObject* Vector(const Shape& shape) { return Vector(std::span(shape.begin(), shape.end())); }

}  // namespace tailor::python::numpy
