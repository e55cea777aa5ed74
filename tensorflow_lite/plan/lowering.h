// What an op sees. Its one function checks the node, gives each output a shape, and emits steps:
//
//   Status LowerNeg(Lowering& op) {
//     TAILOR_TRY(op.Expect(1, 1));
//     Value* input = op.input(0);
//     Value* output = op.Output(0, input->shape, input->type);
//     op.Emit("neg", {input}, {output}, [=](Environment&) -> Status { ... });
//     return {};
//   }
//
// The planner adds the node's number, name and tensors to any error, and runs the steps at once if every input is
// constant. Unless Output or Bind says otherwise, nothing about a node has been checked but its key tensor's type.
#pragma once

#include <memory>
#include <vector>

#include "tensorflow_lite/plan/program.h"

namespace tailor {

class Lowering {
 public:
  Lowering(Program& program, const Subgraph& subgraph, const Node& node, std::vector<Value*> inputs);
  ~Lowering();

  Program& program;
  Environment& environment;
  const Subgraph& subgraph;
  const Node& node;

  template <class T>
  T option(Field<T> field) const {
    return node.option(field);
  }

  // Checks the counts, and that the first `inputs` are present. Up to `optional_inputs` may follow.
  Status Expect(int inputs, int outputs, int optional_inputs = 0) const;

  int num_inputs() const { return static_cast<int>(inputs_.size()); }
  int num_outputs() const { return static_cast<int>(outputs_.size()); }
  // Null if absent. A variable tensor is the same value on every run: list it among a step's outputs to update it.
  Value* input(int position) const { return position < num_inputs() ? inputs_[position] : nullptr; }
  // The output's type and quantization, as the file declares them.
  const Tensor& declared_output(int position) const { return subgraph.tensors[node.outputs[position]]; }

  // Makes an input's content readable now, for shapes that depend on it. If it is not a constant, the error that this
  // returns makes the planner lower the node again at run time, for each content that occurs. Call it before
  // `input(position)`, and pass its error on unchanged.
  Status Known(int position);
  // Known, for an int32 or int64 input.
  Status KnownIntegers(int position, std::vector<int64_t>& integers);

  // A new value for an output, with the declared type and quantization. `type` is what the steps will write: lowering
  // fails if the file declares another.
  Value* Output(int position, const Shape& shape, DataType type);
  // An output that is a view or a constant. Lowering fails if its type is not the declared one.
  void Bind(int position, Value* value);
  // An output whose step calls Value::Resize, since only running tells its shape; all strings are such. With an
  // `expected` shape, the nodes after it are planned ahead for that shape.
  Value* DynamicOutput(int position, DataType type, const Shape* expected = nullptr);

  Step& Emit(std::unique_ptr<Step> step);

  // A step from a function, Status(Environment&). Rewrites pass over it.
  template <class Function>
  Step& Emit(const char* kind, std::vector<Value*> inputs, std::vector<Value*> outputs, Function function) {
    struct FunctionStep final : Step {
      FunctionStep(const char* kind, std::vector<Value*>&& inputs, std::vector<Value*>&& outputs, Function&& function)
          : Step(kind, std::move(inputs), std::move(outputs)), function(std::move(function)) {}
      Status Run(Environment& environment) override { return function(environment); }
      Function function;
    };
    return Emit(
        std::unique_ptr<Step>(new FunctionStep(kind, std::move(inputs), std::move(outputs), std::move(function))));
  }

 private:
  friend class Planner;

  std::vector<Value*> inputs_, outputs_;
  std::vector<Value*> dynamic_outputs_;
  bool all_shapes_expected_ = true;
  int needed_input_ = -1;
};

}  // namespace tailor
