#pragma once

#include <memory>
#include <vector>

#include "tensorflow_lite/plan/step.h"
#include "tensorflow_lite/runtime/substitute.h"

namespace tailor {

class Plan;

// Sees each step of a run, for profiles. Steps inside control flow count towards the step that calls them.
class StepObserver {
 public:
  virtual void Ran(const Step& step, int64_t nanoseconds) = 0;

 protected:
  ~StepObserver() = default;
};

// Runs one subgraph: holds its inputs and variables, and a plan for each recent set of input shapes.
// Tensors are named by their index in the file. Not for use by two threads at once.
class Executor {
 public:
  Executor(Environment& environment, int subgraph_index);
  ~Executor();

  // An executor for a control-flow op to own. Checks the counts; the index was checked at load.
  static Status ForCall(Environment& environment, int subgraph_index, int inputs, int outputs,
                        std::unique_ptr<Executor>& executor);

  const Subgraph& subgraph() const { return subgraph_; }

  // Only inputs and variables have a shape of their own; any other tensor's follows from them, so resizing it does
  // nothing. With `strict`, only the dimensions that the file leaves free may change.
  Status Resize(int tensor, const Shape& shape, bool strict = false);
  // Plans for the current shapes, and costs nothing if they have not changed. After a failure, resize and try again.
  Status Allocate();
  bool allocated() const { return allocated_; }
  Status Invoke(StepObserver* observer = nullptr);
  void ResetVariables();

  // The planned shape, or the file's while there is none. The index must be valid.
  const Shape& shape(int tensor) const;

  // A tensor's memory, which stays valid until the next Resize, Allocate or Invoke. For inputs, and outputs of a fixed
  // shape, it also stays in place from one Invoke to the next. An intermediate tensor is kept from now on, and
  // recomputed if the last run did not keep it. Write refuses constants, and allows Value::Resize(shape, bytes) on a
  // string input.
  Status Read(int tensor, const Value*& value);
  Status Write(int tensor, Value*& value);

  // For control flow, by position. Feed resizes an input and lends it `value`'s memory, which must stay unchanged
  // while the outputs are in use; Allocate follows it.
  Status Feed(int position, const Value& value);
  // Before the first Allocate, for an input that every call feeds `value`: if that is a constant, plans treat it as
  // one.
  void Specialize(int position, const Value& value);
  // Before the first Allocate: a run may overwrite the memory that this input is lent.
  void AllowOverwriting(int position);
  // Before the first Allocate.
  void UseSubstitutes(std::vector<Substitute> substitutes) { substitutes_ = std::move(substitutes); }
  // In place of calls: lowers the subgraph into the caller's own program, if it has no state, calls or dynamic shapes.
  bool Inline(Lowering& caller, const std::vector<Value*>& arguments);
  // Null if the plan has not reached it yet. Its shape is final before Invoke only if `has_static_shapes()`.
  const Value* output(int position) const;
  bool has_static_shapes() const;
  bool has_effects() const;

  // The variable tensors, for saving and restoring state.
  std::vector<int> variables() const;
  size_t arena_bytes() const;

  bool checks_ops = false;  // Allocate first reports the ops that the whole model lacks

 private:
  Status CheckIndex(int tensor, StatusCode code) const;
  Status Access(int tensor, Value*& value);
  Status Replan();
  Status AllocateSources();
  Status SelectPlan();

  Environment& environment_;
  const int subgraph_index_;
  const Subgraph& subgraph_;
  MemoryClaim source_memory_;
  std::vector<int> source_tensors_;              // inputs and variables
  std::vector<std::unique_ptr<Value>> sources_;  // by tensor: those, and constants that were read
  std::vector<bool> kept_;
  std::vector<Substitute> substitutes_;
  std::vector<int> wanted_;                     // to be kept from the next run on
  std::vector<std::unique_ptr<Plan>> plans_;    // the current one first
  std::vector<std::unique_ptr<Plan>> retired_;  // replaced during a Read, while callers may hold their memory
  bool fed_ = false;                            // the inputs are borrowed
  bool allocated_ = false;
  bool invoked_ = false;
  bool inputs_changed_ = false;  // since the last run
};

}  // namespace tailor
