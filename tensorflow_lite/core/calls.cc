#include "tensorflow_lite/core/calls.h"

#include "tensorflow_lite/core/arithmetic.h"

namespace tailor {
namespace {

constexpr int64_t kMaxItems = 10'000'000;

// What a subgraph amounts to with every call written out.
struct Extent {
  int64_t depth = 0, items = 0;
};

Status Measure(const Graph& graph, size_t index, int depth, std::vector<Extent>& known) {
  TAILOR_REQUIRE(index < known.size(), "it calls subgraph %d of %zu", static_cast<int>(index), known.size());
  TAILOR_REQUIRE(depth + known[index].depth <= kMaxCallDepth,
                 "control flow is recursive, or nested past the limit of %d", kMaxCallDepth);
  if (known[index].items) return {};
  const Subgraph& subgraph = graph.subgraphs[index];
  Extent extent = {.items = static_cast<int64_t>(1 + subgraph.tensors.size() + subgraph.nodes.size())};
  for (const Node& node : subgraph.nodes) {
    for (Field<int> field : CalleeFields(node.op)) {
      const int callee = node.option(field);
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

std::vector<Field<int>> CalleeFields(OpCode op) {
  switch (op) {
    case OpCode::IF:
      return {IfOptions::then_subgraph_index, IfOptions::else_subgraph_index};
    case OpCode::WHILE:
      return {WhileOptions::cond_subgraph_index, WhileOptions::body_subgraph_index};
    case OpCode::CALL_ONCE:
      return {CallOnceOptions::init_subgraph_index};
    case OpCode::STABLEHLO_COMPOSITE:
      return {StableHLOCompositeOptions::decomposition_subgraph_index};
    default:
      return {};
  }
}

Status CheckCalls(const Graph& graph) {
  std::vector<Extent> known(graph.subgraphs.size());
  for (size_t index = 0; index < known.size(); ++index) TAILOR_TRY(Measure(graph, index, 0, known));
  return {};
}

}  // namespace tailor
