// A loaded model, and what Python can ask of it without an interpreter. _core.pyi documents the results.
#pragma once

#include <Python.h>

#include <memory>

#include "tensorflow_lite/model/model.h"

namespace tailor::python {

Status CheckSubgraph(const Graph& graph, int64_t subgraph);
Status CheckTensor(const Graph& graph, int64_t tensor, int64_t subgraph);

// The dict that get_tensor_details gives for a tensor that has `shape` at present.
PyObject* DetailsOf(const Tensor& tensor, int index, const Shape& shape);

class ModelFile {
 public:
  // `source` is a path, or a bytes object with the content, which is then kept and not copied.
  PyObject* Load(PyObject* source, bool is_path);

  const std::shared_ptr<const Model>& model() const { return model_; }

  PyObject* Content() const;
  PyObject* Subgraphs() const;
  PyObject* Signatures() const;
  PyObject* Metadata() const;
  PyObject* Nodes(int64_t subgraph) const;
  PyObject* Details(int64_t tensor, int64_t subgraph) const;
  PyObject* Storage(int64_t tensor, int64_t subgraph) const;

 private:
  std::shared_ptr<const Model> model_;
};

}  // namespace tailor::python
