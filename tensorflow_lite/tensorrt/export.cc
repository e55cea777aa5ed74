#include "tensorflow_lite/tensorrt/export.h"

#include <span>
#include <unordered_map>

#include "tensorflow_lite/python/convert.h"

namespace tailor::tensorrt {
namespace {

using python::List;

PyObject* Dimensions(const Shape& shape) { return List(std::span(shape.begin(), shape.end()), PyLong_FromLong); }

PyObject* Axes(const Window& window) {
  const auto axis = [](const WindowAxis& a) { return Py_BuildValue("iiii", a.size, a.stride, a.dilation, a.padding); };
  return Py_BuildValue("NN", axis(window.y), axis(window.x));
}

PyObject* NearestPositions(const delegate::Interpolation& axis) {
  std::vector<int> positions(axis.outputs);
  for (int i = 0; i < axis.outputs; ++i) positions[i] = axis.Nearest(i);
  return List(positions, PyLong_FromLong);
}

// Each gives the layer's kind, then its parameters.

PyObject* Work(const delegate::Convolution& it) {
  return Py_BuildValue("sNii", "convolution", Axes(it.window), it.groups, it.columns_last);
}

PyObject* Work(const delegate::Product& it) {
  return Py_BuildValue("siiiiNN", "product", it.rows, it.depth, it.columns, it.columns_last, Dimensions(it.left_stack),
                       Dimensions(it.right_stack));
}

PyObject* Work(const delegate::Map& it) { return Py_BuildValue("si", "map", static_cast<int>(it.function)); }

PyObject* Work(const delegate::Copy& it) {
  using Long = long long;
  return Py_BuildValue("sN", "copy", List(it.pieces, [](const Piece& piece) {
                         return Py_BuildValue("LLN", Long{piece.from}, Long{piece.to},
                                              List(piece.axes, [](const kernels::CopyAxis& axis) {
                                                return Py_BuildValue("LLL", Long{axis.count}, Long{axis.from},
                                                                     Long{axis.to});
                                              }));
                       }));
}

PyObject* Work(const delegate::Pool& it) {
  return Py_BuildValue("siN", "pool", static_cast<int>(it.combine), Axes(it.window));
}

PyObject* Work(const delegate::Resize& it) {
  if (it.bilinear) return Py_BuildValue("sii", "bilinear", it.y.align_corners, it.y.half_pixel_centers);
  return Py_BuildValue("sNN", "nearest", NearestPositions(it.y), NearestPositions(it.x));
}

PyObject* Work(const delegate::Reduce& it) {
  return Py_BuildValue("siI", "reduce", static_cast<int>(it.combine), it.axes);
}

// Tensors are numbered in order of first use, so that one network always reads the same, as the engine cache needs.
class Exporter {
 public:
  PyObject* Export(const delegate::Network& network) {
    PyObject* inputs = Operands(network.inputs);
    PyObject* layers = !inputs ? nullptr : List(network.layers, [&](const delegate::Layer& layer) {
      return Py_BuildValue("NNNff", std::visit([](const auto& work) { return Work(work); }, layer.work),
                           Operands(layer.inputs), Operand(layer.output), layer.clamp.min, layer.clamp.max);
    });
    return Py_BuildValue("NNN", inputs, layers, layers ? Operands(network.outputs) : nullptr);
  }

 private:
  PyObject* Operands(const std::vector<Value*>& values) {
    return List(values, [&](Value* value) { return Operand(value); });
  }

  PyObject* Operand(Value* value) {
    const int number = numbers_.try_emplace(value->root(), numbers_.size()).first->second;
    PyObject* content = value->constant ? nullptr : Py_NewRef(Py_None);
    const auto copy = [&](const std::byte* bytes) { content = python::Bytes(bytes, value->bytes); };
    if (value->constant && !value->constant->Visit(copy).ok()) return PyErr_NoMemory();
    return Py_BuildValue("inNN", number, static_cast<Py_ssize_t>(value->root_offset() / sizeof(float)),
                         Dimensions(value->shape), content);
  }

  std::unordered_map<Value*, int> numbers_;
};

}  // namespace

PyObject* Export(const delegate::Network& network) { return Exporter().Export(network); }

}  // namespace tailor::tensorrt
