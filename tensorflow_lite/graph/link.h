// Lays functions out as the core's graph, to be run or written.
#pragma once

#include "tensorflow_lite/graph/function.h"

namespace tailor::graph {

class Linker {
 public:
  // The core's errors name a node's output. With `names_sources`, that name also says where the node was made.
  explicit Linker(bool names_sources) : names_sources_(names_sources) {}

  // The function's subgraph index. Its callees follow it.
  int Add(const Function& function);
  Status Link(Graph& graph, std::vector<SubgraphExtras>& extras);

 private:
  Status Link(const Function& function, Subgraph& subgraph, SubgraphExtras& extras);
  Status ClaimResource(const Operator& op);

  const bool names_sources_;
  std::vector<const Function*> functions_;
  std::unordered_map<const Function*, int> indices_;
  std::unordered_map<std::string, const void*> resource_owners_;
};

// A function of one node, whose inputs are placeholders like those of `inputs` that are present and plain.
Status Isolate(const OperatorRef& op, const Refs& inputs, const std::vector<Result>& results, std::string source,
               FunctionRef& function);

}  // namespace tailor::graph
