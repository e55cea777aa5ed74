// Turns nodes into runnable steps: lower, fold constants, rewrite, prepare, lay out the arena.
#pragma once

#include <span>

#include "tensorflow_lite/plan/lowering.h"
#include "tensorflow_lite/runtime/substitute.h"

namespace tailor {

// A program, ready to run, for the nodes up to the first whose shapes depend on data. Most plans have just one.
struct Segment {
  explicit Segment(Environment& environment) : program(environment) {}

  Program program;
  Buffer arena;
  std::vector<Value*> outside_views;  // of memory that may move between runs
  bool has_effects = false;

  struct Binding {
    int tensor;
    Value *value, *replaced;
  };
  std::vector<Binding> bindings;

  // What the next segment is planned for: these values' shapes, and this tensor's content.
  std::vector<Value*> dynamic_values;
  int needed_tensor = kNoTensor;
  bool shapes_expected = false;  // they can be planned for before running
  size_t end_node = 0;

  std::string key;  // its predecessor's shapes and content when it was planned
  std::vector<Segment*> successors;

  bool is_last() const { return dynamic_values.empty() && needed_tensor == kNoTensor; }
};

class Planner {
 public:
  // `values` holds each tensor's value so far, and gains those of each segment planned.
  Planner(Environment& environment, int subgraph_index, std::vector<Value*>& values, const std::vector<bool>& kept,
          std::span<const Substitute> substitutes = {});

  // Plans what follows `previous`, which has just run, or the start if that is null. A failure leaves `values` alone.
  Status Plan(const Segment* previous, Segment& segment);

  // Lowers the whole subgraph into the program of the node that calls it, and binds that node's outputs. Returns false,
  // and emits nothing, if a node fails or a shape depends on data.
  bool Inline(Lowering& caller);

  void Install(const Segment& segment);
  void Uninstall(const Segment& segment);

  // Names the node and its tensors in an error.
  Status Blame(Status status, int node) const;

 private:
  Status Build(const Segment* previous, Segment& segment);
  void Bind(Segment& segment, int tensor, Value* value);
  Status Freeze(Segment& segment, int tensor);
  Status Find(Segment& segment, int tensor, Value*& value);
  bool ReuseFolded(Segment& segment, const Node& node);
  Status LowerNode(Segment& segment, int index);
  Status Finish(Segment& segment);

  Environment& environment_;
  const int subgraph_index_;
  const Subgraph& subgraph_;
  std::vector<Value*>& values_;
  Program* program_ = nullptr;                  // the one being built
  std::vector<const Substitute*> substitutes_;  // by node
  std::vector<int> last_reader_;                // by tensor; past the last node if it is kept
  std::vector<bool> invariant_;                 // by tensor: a constant that no shape or input went into
};

}  // namespace tailor
