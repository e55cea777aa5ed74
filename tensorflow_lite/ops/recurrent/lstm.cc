#include "tensorflow_lite/ops/recurrent/lstm.h"

#include <cstring>

namespace tailor::ops {
namespace {

// Where a direction's groups of inputs start; -1 for a group that the op lacks.
struct Layout {
  int weights, states, norms, second_weights;
};

// The file's order is input, forget, candidate, output.
Status ReadGates(const Lowering& op, int first, bool coupled, const Shape& shape, Values& gates,
                 bool peepholes = false) {
  for (int gate : {1, 2, 3, 0}) {
    if ((coupled && gate == 0) || (peepholes && gate == 3)) continue;
    TAILOR_TRY(ShapedInput(op, first + gate, shape, gates.emplace_back()));
  }
  return {};
}

Status ReadDirection(const Lowering& op, const Layout& at, DataType cell_type, Lstm& lstm) {
  const int state_weights = at.weights + 4, peepholes = at.weights + 8, biases = at.weights + 11;
  const int projection = at.weights + 15;
  const Value *from_input = op.input(at.weights + 1), *from_state = op.input(state_weights + 1);
  TAILOR_REQUIRE(from_input && from_input->rank() == 2 && from_state && from_state->rank() > 0,
                 "the forget gate lacks its weights");
  const int cells = lstm.cells = from_input->shape[0];
  const bool coupled = !OptionalInput(op, at.weights), diagonal = from_state->rank() == 1;
  lstm.width = from_state->shape.back();

  TAILOR_TRY(ReadGates(op, at.weights, coupled, {cells, lstm.input->shape.back()}, lstm.input_weights));
  TAILOR_TRY(
      ReadGates(op, state_weights, coupled, diagonal ? Shape{cells} : Shape{cells, lstm.width}, lstm.state_weights));
  TAILOR_TRY(ReadGates(op, biases, coupled, {cells}, lstm.biases));
  if (OptionalInput(op, peepholes + 1)) TAILOR_TRY(ReadGates(op, peepholes, coupled, {cells}, lstm.peepholes, true));
  if (at.norms >= 0 && OptionalInput(op, at.norms + 1))
    TAILOR_TRY(ReadGates(op, at.norms, coupled, {cells}, lstm.norms));
  if (lstm.second_input) {
    TAILOR_TRY(ReadGates(op, at.second_weights, coupled, {cells, lstm.second_input->shape[2]}, lstm.second_weights));
  }
  if (OptionalInput(op, projection)) {
    TAILOR_TRY(ShapedInput(op, projection, {lstm.width, cells}, lstm.projection));
    if (OptionalInput(op, projection + 1))
      TAILOR_TRY(ShapedInput(op, projection + 1, {lstm.width}, lstm.projection_bias));
  } else {
    TAILOR_REQUIRE(lstm.width == cells, "%d cells need a projection to give %d outputs", cells, lstm.width);
  }
  TAILOR_REQUIRE(lstm.cell_clip >= 0 && lstm.projection_clip >= 0, "a clipping bound is negative");
  TAILOR_TRY(StateInput(op, at.states, lstm.input->type, int64_t{lstm.batch} * lstm.width, lstm.state));
  return StateInput(op, at.states + 1, cell_type, int64_t{lstm.batch} * cells, lstm.cell_state);
}

template <class Options>
Lstm WithOptions(const Lowering& op) {
  Lstm lstm;
  lstm.activation = op.option(Options::fused_activation_function);
  lstm.cell_clip = op.option(Options::cell_clip);
  lstm.projection_clip = op.option(Options::proj_clip);
  return lstm;
}

// Old files leave the state among the model's inputs, and LiteRT overwrites those too.
bool KeepsState(const Lowering& op, int position) {
  const int tensor = op.node.inputs[position];
  const Subgraph& main = op.environment.model->graph().subgraphs[0];
  bool keeps = op.subgraph.tensors[tensor].is_variable;
  for (int input : main.inputs) keeps |= &op.subgraph == &main && input == tensor;
  return keeps && !op.input(position)->constant;
}

}  // namespace

Status ReadLstm(Lowering& op, DataType cell_type, std::vector<Lstm>& directions) {
  if (op.node.op == OpCode::BIDIRECTIONAL_SEQUENCE_LSTM) {
    using Options = BidirectionalSequenceLSTMOptions;
    const bool merge = op.option(Options::merge_outputs);
    TAILOR_TRY(op.Expect(1, merge ? 1 : 2, 47));
    directions.assign(2, WithOptions<Options>(op));
    TAILOR_TRY(ReadBothDirections(op, op.option(Options::time_major), 39, OptionalInput(op, 41), directions[0],
                                  directions[1]));
    TAILOR_TRY(ReadDirection(op, {1, 35, -1, 40}, cell_type, directions[0]));
    TAILOR_TRY(ReadDirection(op, {18, 37, -1, 44}, cell_type, directions[1]));
    MakeOutputs(op, directions[0], &directions[1], merge);
  } else {
    using Options = UnidirectionalSequenceLSTMOptions;
    const bool one_step = op.node.op == OpCode::LSTM;
    TAILOR_TRY(op.Expect(1, 1, 23));
    TAILOR_REQUIRE(op.option(LSTMOptions::kernel_type) == 0, "kernel type %d is not supported for this type",
                   op.option(LSTMOptions::kernel_type));
    directions.assign(1, one_step ? WithOptions<LSTMOptions>(op) : WithOptions<Options>(op));
    TAILOR_TRY(directions[0].Read(op.input(0), one_step ? 2 : 3, op.option(Options::time_major)));
    TAILOR_TRY(ReadDirection(op, {1, 18, 20, -1}, cell_type, directions[0]));
    MakeOutputs(op, directions[0], nullptr, false);
  }
  if (op.input(0)->size() == 0) directions.clear();
  return op.program.TakeError();
}

bool IsBasicLstm(const Lowering& op) { return op.option(LSTMOptions::kernel_type) == 1; }

Status BasicLstm::Open(Lowering& op, DataType cell_type) {
  TAILOR_TRY(op.Expect(5, 4));
  Value *input = op.input(0), *last_output = op.input(1);
  TAILOR_TRY(ExpectRank(*input, 2, "the input"));
  TAILOR_TRY(ExpectRank(*last_output, 2, "the last output"));
  batch = input->shape[0];
  cells = last_output->shape[1];
  const int64_t width = int64_t{input->shape[1]} + cells;
  TAILOR_TRY(ShapedInput(op, 1, {batch, cells}, last_output));
  TAILOR_TRY(ShapedInput(op, 2, {int64_t{4} * cells, width}, weights));
  TAILOR_TRY(ShapedInput(op, 3, {int64_t{4} * cells}, bias));
  TAILOR_TRY(ShapedInput(op, 4, {batch, cells}, last_state));
  TAILOR_TRY(ExpectTypes({last_output, weights}, input->type, "the last output and the weights"));
  TAILOR_TRY(ExpectType(*last_state, cell_type, "the state"));
  output = op.Output(0, {batch, cells}, input->type);
  state = op.Output(1, {batch, cells}, cell_type);
  joined = op.Output(2, {batch, width}, input->type);
  gates = op.Output(3, {batch, int64_t{4} * cells}, cell_type);
  op.Emit("join rows", {input, last_output}, {joined}, [input, last_output, *this](Environment&) -> Status {
    std::byte* target = joined->data;
    for (int row = 0; row < batch; ++row) {
      for (const Value* part : {input, last_output}) {
        const size_t bytes = part->bytes / batch;
        if (bytes) std::memcpy(target, part->data + row * bytes, bytes);
        target += bytes;
      }
    }
    return {};
  });
  return op.program.TakeError();
}

void BasicLstm::Close(Lowering& op) const {
  for (int position : {1, 4}) {
    if (!KeepsState(op, position)) continue;
    Value *source = position == 1 ? output : state, *target = op.input(position);
    op.Emit("keep state", {source}, {target}, [=](Environment&) -> Status {
        std::memcpy(target->data, source->data, source->bytes);
        return {};
      }).has_effects = true;
  }
}

}  // namespace tailor::ops
