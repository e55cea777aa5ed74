#include "tensorflow_lite/python/model_file.h"

#include <algorithm>

#include "tensorflow_lite/python/convert.h"
#include "tensorflow_lite/python/gil.h"
#include "tensorflow_lite/python/numpy_api.h"

namespace tailor::python {
namespace {

PyObject* Bindings(const std::vector<Signature::Binding>& bindings) {
  return List(bindings, [](const auto& binding) { return Py_BuildValue("Ni", Text(binding.name), binding.tensor); });
}

PyObject* DescribeSparsity(const Sparsity* sparsity) {
  if (!sparsity) return PyDict_New();
  PyObject* dimensions = List(sparsity->dimensions, [](const Sparsity::Dimension& dimension) {
    if (!dimension.compressed) return Py_BuildValue("{sisi}", "format", 0, "dense_size", dimension.dense_size);
    return Py_BuildValue("{sisNsN}", "format", 1, "array_segments", numpy::Vector(dimension.segments), "array_indices",
                         numpy::Vector(dimension.indices));
  });
  PyObject* order = numpy::Vector(sparsity->traversal_order);
  if (sparsity->block_map.empty()) return Py_BuildValue("{sNsN}", "traversal_order", order, "dim_metadata", dimensions);
  return Py_BuildValue("{sNsNsN}", "traversal_order", order, "block_map", numpy::Vector(sparsity->block_map),
                       "dim_metadata", dimensions);
}

}  // namespace

Status CheckSubgraph(const Graph& graph, int64_t subgraph) {
  if (static_cast<uint64_t>(subgraph) < graph.subgraphs.size()) return {};
  return Error(StatusCode::kInvalidArgument, "Invalid subgraph index %lld: the model has %zu subgraphs",
               static_cast<long long>(subgraph), graph.subgraphs.size());
}

Status CheckTensor(const Graph& graph, int64_t tensor, int64_t subgraph) {
  TAILOR_TRY(CheckSubgraph(graph, subgraph));
  const size_t tensors = graph.subgraphs[subgraph].tensors.size();
  if (static_cast<uint64_t>(tensor) < tensors) return {};
  return Error(StatusCode::kInvalidArgument, "Invalid tensor index %lld: the subgraph has %zu tensors",
               static_cast<long long>(tensor), tensors);
}

PyObject* DetailsOf(const Tensor& tensor, int index, const Shape& shape) {
  const Quantization& quantization = tensor.quantization;
  const bool per_tensor = quantization.scales.size() == 1;
  const bool has_free_axis = std::count(tensor.signature.begin(), tensor.signature.end(), -1);
  PyObject* parameters = Py_BuildValue("{sNsNsisi}", "scales", numpy::Vector(quantization.scales), "zero_points",
                                       numpy::Vector(quantization.zero_points), "quantized_dimension",
                                       quantization.dimension, "block_size", quantization.block_size);
  return Py_BuildValue("{sNsisNsNsOs(di)sNsN}", "name", Text(tensor.name), "index", index, "shape",
                       numpy::Vector(shape), "shape_signature", numpy::Vector(has_free_axis ? tensor.signature : shape),
                       "dtype", numpy::ScalarClassOf(tensor.type), "quantization",
                       per_tensor ? quantization.scales[0] : 0.0, per_tensor ? quantization.zero_points[0] : 0,
                       "quantization_parameters", parameters, "sparsity_parameters",
                       DescribeSparsity(tensor.sparsity.get()));
}

PyObject* ModelFile::Load(PyObject* source, bool is_path) {
  if (is_path && !PyUnicode_FSConverter(source, &source)) return nullptr;
  // Only Python objects own a model, so the GIL is held when the last owner lets go.
  const std::shared_ptr<const void> owner(is_path ? source : Py_NewRef(source), Py_DecRef);
  char* data;
  Py_ssize_t size;
  if (PyBytes_AsStringAndSize(source, &data, &size) < 0) return nullptr;
  PyThreadState* thread = PyEval_SaveThread();
  const Status status = is_path ? Model::FromFile(data, model_) : Model::FromBytes(data, size, owner, model_);
  RetakeGil(thread);
  return NoneOrRaise(status);
}

PyObject* ModelFile::Content() const {
  PyObject* content = Bytes(nullptr, model_->file_size());
  if (!content) return nullptr;
  const Status status = model_->CopyTo(reinterpret_cast<std::byte*>(PyBytes_AsString(content)));
  if (status.ok()) return content;
  Py_DECREF(content);
  return Raise(status);
}

PyObject* ModelFile::Subgraphs() const {
  return List(model_->graph().subgraphs, [](const Subgraph& subgraph) {
    return Py_BuildValue("NNi", List(subgraph.inputs, PyLong_FromLong), List(subgraph.outputs, PyLong_FromLong),
                         static_cast<int>(subgraph.tensors.size()));
  });
}

PyObject* ModelFile::Signatures() const {
  return List(model_->graph().signatures, [](const Signature& signature) {
    return Py_BuildValue("NiNN", Text(signature.key), signature.subgraph, Bindings(signature.inputs),
                         Bindings(signature.outputs));
  });
}

PyObject* ModelFile::Metadata() const {
  return List(model_->graph().metadata, [](const tailor::Metadata& entry) {
    const std::byte* data = nullptr;
    if (const Status status = entry.content ? entry.content->Load(data) : Status(); !status.ok()) return Raise(status);
    return Py_BuildValue("NN", Text(entry.name), Bytes(data, data ? entry.content->size() : 0));
  });
}

PyObject* ModelFile::Nodes(int64_t subgraph) const {
  if (const Status status = CheckSubgraph(model_->graph(), subgraph); !status.ok()) return Raise(status);
  return List(model_->graph().subgraphs[subgraph].nodes, [](const Node& node) {
    return Py_BuildValue("NNN", Text(node.name()), numpy::Vector(node.inputs), numpy::Vector(node.outputs));
  });
}

PyObject* ModelFile::Details(int64_t index, int64_t subgraph) const {
  if (const Status status = CheckTensor(model_->graph(), index, subgraph); !status.ok()) return Raise(status);
  const Tensor& tensor = model_->graph().subgraphs[subgraph].tensors[index];
  return DetailsOf(tensor, index, tensor.shape);
}

PyObject* ModelFile::Storage(int64_t index, int64_t subgraph) const {
  if (const Status status = CheckTensor(model_->graph(), index, subgraph); !status.ok()) return Raise(status);
  const Tensor& tensor = model_->graph().subgraphs[subgraph].tensors[index];
  return Py_BuildValue("siNn", Name(tensor.type), tensor.quantization.block_scales,
                       PyLong_FromVoidPtr(tensor.constant.get()),
                       static_cast<Py_ssize_t>(tensor.constant ? tensor.constant->size() : 0));
}

}  // namespace tailor::python
