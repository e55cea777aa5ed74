#include "tensorflow_lite/python/numpy_api.h"

#include <algorithm>
#include <cstring>

namespace tailor::python::numpy {
namespace {

// The starts of an ndarray and a dtype, which NumPy's ABI fixes.
struct Array {
  PyObject base;
  char* data;
  int rank;
  Py_ssize_t* dimensions;
  Py_ssize_t* strides;
  PyObject* owner;
  PyObject* dtype;
  int flags;
};

struct Dtype {
  PyObject base;
  PyObject* scalar_class;
};

constexpr int kContiguousFlag = 0x1;
constexpr int kWritableFlag = 0x400;
constexpr unsigned kNewestAbi = 2;

// Positions in NumPy's table.
enum Entry { kAbiVersion = 0, kArrayType = 2, kScalar = 60, kNewFromDescr = 94, kEquivTypes = 182, kSetBase = 282 };

// Set once, by Import.
void** table;
PyObject* dtypes[kNumDataTypes];

template <class Result, class... Arguments>
Result Call(Entry entry, Arguments... arguments) {
  return reinterpret_cast<Result (*)(Arguments...)>(table[entry])(arguments...);
}

PyObject* NewArray(DataType type, const Shape& shape, void* data, int flags) {
  Py_ssize_t dimensions[kMaxRank];
  std::copy(shape.begin(), shape.end(), dimensions);
  return Call<PyObject*>(kNewFromDescr, static_cast<PyTypeObject*>(table[kArrayType]), Py_NewRef(DtypeOf(type)),
                         shape.rank(), static_cast<const Py_ssize_t*>(dimensions),
                         static_cast<const Py_ssize_t*>(nullptr), data, flags, static_cast<PyObject*>(nullptr));
}

bool FindTable(PyObject* numpy) {
  PyObject* version = PyObject_GetAttrString(numpy, "__version__");
  if (!version) return false;
  const bool is_first = PyUnicode_ReadChar(version, 0) == '1';
  Py_DECREF(version);
  table = nullptr;
  if (PyObject* core = PyImport_ImportModule(is_first ? "numpy.core.multiarray" : "numpy._core.multiarray")) {
    if (PyObject* capsule = PyObject_GetAttrString(core, "_ARRAY_API")) {
      table = static_cast<void**>(PyCapsule_GetPointer(capsule, nullptr));
      Py_DECREF(capsule);
    }
    Py_DECREF(core);
  }
  if (table && Call<unsigned>(kAbiVersion) >> 24 > kNewestAbi) {
    PyErr_SetString(PyExc_ImportError, "this build of tflite-tailor needs NumPy 1 or 2");
    return false;
  }
  return table;
}

bool FindDtypes(PyObject* numpy) {
  using enum DataType;
  for (DataType type : {kFloat32, kFloat16, kInt32, kUInt8, kInt64, kBool, kInt16, kComplex64, kInt8, kFloat64,
                        kComplex128, kUInt64, kUInt32, kUInt16}) {
    dtypes[static_cast<int>(type)] = PyObject_CallMethod(numpy, "dtype", "s", Name(type));
    if (!DtypeOf(type)) return false;
  }
  return true;
}

}  // namespace

bool Import() {
  PyObject* numpy = PyImport_ImportModule("numpy");
  const bool found = numpy && FindTable(numpy) && FindDtypes(numpy);
  Py_XDECREF(numpy);
  return found;
}

PyObject* DtypeOf(DataType type) { return dtypes[static_cast<int>(type)]; }

PyObject* ScalarClassOf(DataType type) {
  return DtypeOf(type) ? reinterpret_cast<Dtype*>(DtypeOf(type))->scalar_class : Py_None;
}

bool Matches(PyObject* object, DataType type, const Shape& shape) {
  PyObject* dtype = DtypeOf(type);
  if (Py_TYPE(object) != table[kArrayType] || !dtype) return false;
  const Array& array = *reinterpret_cast<Array*>(object);
  return array.rank == shape.rank() && std::equal(shape.begin(), shape.end(), array.dimensions) &&
         (array.dtype == dtype || Call<unsigned char>(kEquivTypes, array.dtype, dtype));
}

bool CopyElements(PyObject* object, DataType type, const Shape& shape, std::span<std::byte> target) {
  const Array& array = *reinterpret_cast<Array*>(object);
  if (target.empty()) return true;
  if (array.flags & kContiguousFlag) {
    std::memmove(target.data(), array.data, target.size());
    return true;
  }
  PyObject* view = NewArray(type, shape, target.data(), kWritableFlag);
  const bool copied = view && PyObject_SetItem(view, Py_Ellipsis, object) == 0;
  Py_XDECREF(view);
  return copied;
}

PyObject* Copy(DataType type, const Shape& shape, const void* data) {
  PyObject* array = NewArray(type, shape, nullptr, 0);
  const size_t bytes = shape.size() * SizeOf(type);
  if (array && bytes) std::memcpy(reinterpret_cast<Array*>(array)->data, data, bytes);
  return array;
}

PyObject* Scalar(DataType type, const void* data) {
  return Call<PyObject*>(kScalar, const_cast<void*>(data), DtypeOf(type), static_cast<PyObject*>(nullptr));
}

PyObject* View(DataType type, const Shape& shape, void* data, bool writable, PyObject* owner) {
  PyObject* array = NewArray(type, shape, data, data && writable ? kWritableFlag : 0);
  if (!array) {
    Py_DECREF(owner);
  } else if (Call<int>(kSetBase, array, owner) < 0) {
    Py_CLEAR(array);
  }
  return array;
}

PyObject* Vector(std::span<const int32_t> elements) {
  return Copy(DataType::kInt32, {static_cast<int64_t>(elements.size())}, elements.data());
}

PyObject* Vector(std::span<const float> elements) {
  return Copy(DataType::kFloat32, {static_cast<int64_t>(elements.size())}, elements.data());
}

}  // namespace tailor::python::numpy
