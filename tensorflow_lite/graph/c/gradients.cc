#include "tensorflow_lite/graph/c/graph.h"
#include "tensorflow_lite/graph/gradients/backprop.h"

using namespace tailor;
using namespace tailor::graph;
using namespace tailor::graph::c;

namespace {

bool IsInUse(const TF_Graph& graph, const std::string& prefix) {
  const auto next = graph.by_name.lower_bound(prefix + "/");
  return graph.by_name.contains(prefix) || (next != graph.by_name.end() && next->first.starts_with(prefix + "/"));
}

// Gives an operation to each node and constant behind `symbols` that has none.
void Adopt(TF_Graph& graph, const Refs& symbols, const std::string& prefix) {
  const auto name = [&](const std::string& type) {
    return Format("%s/%s_%zu", prefix.c_str(), type.c_str(), graph.operations.size());
  };
  const Cone cone = FindCone(symbols, {}, [&](const Symbol& symbol) { return graph.by_symbol.contains(&symbol); });
  for (const Ref& leaf : cone.leaves) {
    if (graph.by_symbol.contains(leaf.get())) continue;
    const Ref value = leaf->tensor.constant ? leaf : nullptr;
    graph.Add({.op = {"Const", name("Const"), {{"dtype", Name(leaf->tensor.type)}}, value}, .outputs = {leaf}});
  }
  for (const auto& node : cone.operations) {
    const std::string type = node->op->node.name();
    TF_Operation operation{
        .op = {type, name(type), ReadAttributes(node->op->node)}, .source = node->source, .outputs = OutputsOf(node)};
    for (const Ref& input : node->inputs) {
      if (input) operation.inputs.push_back(graph.by_symbol[input.get()]);
    }
    graph.Add(std::move(operation));
  }
}

Status AddGradients(TF_Graph& graph, const char* given_prefix, TF_Output* y, int ny, TF_Output* x, int nx,
                    TF_Output* dx, TF_Output* dy) {
  const std::lock_guard lock(graph.mutex);
  std::string prefix = given_prefix ? given_prefix : "gradients";
  TAILOR_REQUIRE(!given_prefix || !IsInUse(graph, prefix), "the prefix '%s' is in use", given_prefix);
  for (size_t number = graph.operations.size(); IsInUse(graph, prefix); ++number)
    prefix = Format("gradients_%zu", number);
  GradientRequest request;
  Refs gradients;
  TAILOR_TRY(graph.Resolve(y, ny, request.ys));
  TAILOR_TRY(graph.Resolve(x, nx, request.xs));
  TAILOR_TRY(graph.Resolve(dx, dx ? ny : 0, request.weights));
  TAILOR_TRY(GraphGradients(graph.context, request, gradients));
  for (int i = 0; i < nx; ++i) TAILOR_REQUIRE(gradients[i], "no output depends on %s", Describe(x[i]).c_str());
  Adopt(graph, gradients, prefix);
  for (int i = 0; i < nx; ++i) dy[i] = graph.by_symbol[gradients[i].get()];
  return {};
}

}  // namespace

void TF_AddGradientsWithPrefix(TF_Graph* graph, const char* prefix, TF_Output* y, int ny, TF_Output* x, int nx,
                               TF_Output* dx, TF_Status* status, TF_Output* dy) {
  Report(AddGradients(*graph, prefix, y, ny, x, nx, dx, dy), status);
}

void TF_AddGradients(TF_Graph* graph, TF_Output* y, int ny, TF_Output* x, int nx, TF_Output* dx, TF_Status* status,
                     TF_Output* dy) {
  TF_AddGradientsWithPrefix(graph, nullptr, y, ny, x, nx, dx, status, dy);
}
