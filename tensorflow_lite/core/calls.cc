#include "tensorflow_lite/core/calls.h"

#include "tensorflow_lite/core/arithmetic.h"

namespace tailor {
namespace {

constexpr int kMaxDepth = 64;
constexpr int64_t kMaxItems = 10'000'000;

// What a subgraph amounts to with every call written out.
struct Extent {
  int64_t depth = 0, items = 0;
};

std::vector<int> Callees(const Node& node) {
  switch (node.op) {
    case OpCode::IF:
      return {node.option(IfOptions::then_subgraph_index), node.option(IfOptions::else_subgraph_index)};
    case OpCode::WHILE:
      return {node.option(WhileOptions::cond_subgraph_index), node.option(WhileOptions::body_subgraph_index)};
    case OpCode::CALL_ONCE:
      return {node.option(CallOnceOptions::init_subgraph_index)};
    case OpCode::STABLEHLO_COMPOSITE:
      return {node.option(StableHLOCompositeOptions::decomposition_subgraph_index)};
    default:
      return {};
  }
}

Status Measure(const Graph& graph, size_t index, int depth, std::vector<Extent>& known) {
  TAILOR_REQUIRE(index < known.size(), "it calls subgraph %d of %zu", static_cast<int>(index), known.size());
  TAILOR_REQUIRE(depth + known[index].depth <= kMaxDepth, "control flow is recursive, or nested past the limit of %d",
                 kMaxDepth);
  if (known[index].items) return {};
  const Subgraph& subgraph = graph.subgraphs[index];
  Extent extent = {.items = static_cast<int64_t>(1 + subgraph.tensors.size() + subgraph.nodes.size())};
  for (const Node& node : subgraph.nodes) {
    for (int callee : Callees(node)) {
      TAILOR_TRY(Measure(graph, callee, depth + 1, known));
      extent = {Most(extent.depth, known[callee].depth + 1), extent.items + known[callee].items};
    }
  }
  TAILOR_REQUIRE(extent.items <= kMaxItems,
                 "with each call written out, it has more than the limit of ten million tensors and nodes");
  known[index] = extent;
  return {};
}

}  // namespace

Status CheckCalls(const Graph& graph) {
  std::vector<Extent> known(graph.subgraphs.size());
  for (size_t index = 0; index < known.size(); ++index) TAILOR_TRY(Measure(graph, index, 0, known));
  return {};
}

}  // namespace tailor
