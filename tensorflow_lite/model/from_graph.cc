#include "tensorflow_lite/model/model.h"

namespace tailor {

std::shared_ptr<const Model> Model::FromGraph(Graph graph) {
  auto model = std::make_shared<Model>();
  model->graph_ = std::move(graph);
  model->folded_.resize(model->graph_.subgraphs.size());
  return model;
}

}  // namespace tailor
