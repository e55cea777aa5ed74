#pragma once

#include "tensorflow_lite/runtime/executor.h"
#include "tensorflow_lite/runtime/planner.h"

namespace tailor {

// Sets the data of a value that lies in another.
inline void PointView(Value& view) {
  const Value* root = view.root();
  view.data = root->data ? root->data + view.root_offset() : nullptr;
  if (view.type == DataType::kString) view.bytes = root->bytes;
}

// How to run a subgraph for one set of input shapes. Where shapes depend on data it is a tree of segments, grown as
// runs meet new shapes; `path_` is the branch taken last.
class Plan {
 public:
  // `values` holds the inputs and variables, by tensor.
  Plan(Environment& environment, int subgraph_index, std::vector<Value*> values, const std::vector<bool>& kept,
       std::span<const Substitute> substitutes);

  // Plans as far as is possible without running.
  Status Start();
  Status Run(StepObserver* observer);

  Value* value(int tensor) const { return values_[tensor]; }
  bool has_static_shapes() const { return path_[0]->is_last(); }
  bool has_effects() const;
  size_t arena_bytes() const;

  std::vector<Shape> source_shapes;

 private:
  Status Extend(size_t depth);
  Status Advance(size_t depth);
  void ForgetOtherBranches();

  Environment& environment_;
  std::vector<Value*> values_;
  Planner planner_;
  std::vector<std::unique_ptr<Segment>> segments_;
  std::vector<Segment*> path_;
  std::string key_;  // reused, so that a run allocates nothing
};

}  // namespace tailor
