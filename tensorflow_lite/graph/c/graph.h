// The C interface's view of a graph: named operations, each of which stands for a few of our nodes or none.
#pragma once

#include <atomic>
#include <deque>
#include <map>
#include <span>

#include "tensorflow_lite/graph/c/named_op.h"

#undef TF_NewOperation

struct TF_Operation {
  TF_Graph* graph;
  tailor::graph::c::NamedOp op;
  std::string device, source;
  std::vector<TF_Output> inputs;
  tailor::graph::Refs outputs;
  std::vector<std::vector<TF_Input>> consumers;  // by output
};

struct TF_Graph {
  TF_Graph() { context.staging = true; }

  // Refuses an output that is null, of another graph, or past its operation's.
  tailor::Status Resolve(const TF_Output* outputs, int count, tailor::graph::Refs& symbols) const;
  tailor::Status CheckNewName(const std::string& name) const;
  TF_Operation* Add(TF_Operation operation);

  // The caller and each session own it.
  void Release();
  std::atomic<int> owners = 1;

  mutable std::mutex mutex;
  tailor::graph::Context context;
  tailor::graph::c::Library library;
  std::deque<TF_Operation> operations;
  std::map<std::string, TF_Operation*> by_name;
  std::unordered_map<const tailor::graph::Symbol*, TF_Output> by_symbol;

  // Of the condition of a loop that is being built.
  TF_Graph* parent = nullptr;
  std::vector<TF_Output> loop_inputs;
};

namespace tailor::graph::c {

// "name:index"
std::string Describe(TF_Output output);

using Body = std::vector<const TF_Operation*>;

// A null body is the whole graph.
Status ToFunction(const TF_Graph& graph, const Body* body, std::span<const TF_Output> inputs,
                  std::span<const TF_Output> outputs, const char* const* output_names, TF_Function& made);

}  // namespace tailor::graph::c
