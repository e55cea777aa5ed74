// A subgraph as an op calls it.
#pragma once

#include <memory>
#include <span>

#include "tensorflow_lite/plan/lowering.h"
#include "tensorflow_lite/runtime/executor.h"

namespace tailor::ops {

// The node's inputs from `first` on, which must all be present.
Status Arguments(const Lowering& op, int first, std::vector<Value*>& arguments);

class Callee {
 public:
  Status Open(Environment& environment, int subgraph, size_t inputs, size_t outputs);
  // Plans for these arguments' shapes.
  Status Bind(std::span<Value* const> arguments);
  // As in LiteRT, a callee's variable tensors last for one run of its op, which starts with this.
  void Begin() { executor_->ResetVariables(); }
  Status Call(std::span<Value* const> arguments);

  // After Bind: the output's shape on every call with such arguments, or null if only running tells.
  const Shape* FixedShape(int position) const;
  bool may_have_effects() const { return !executor_->has_static_shapes() || executor_->has_effects(); }

  Executor* operator->() const { return executor_.get(); }

 private:
  std::unique_ptr<Executor> executor_;
};

// The node's output for a result of that shape, which may be null, or else a dynamic one.
Value* OutputForResult(Lowering& op, int position, const Shape* fixed, const Shape* expected);
Status CopyResult(const Value& result, Value& output);

// Reads the one element of a condition.
Status ReadCondition(const Value& condition, bool& holds);

}  // namespace tailor::ops
