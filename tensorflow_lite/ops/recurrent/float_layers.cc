#include "tensorflow_lite/ops/recurrent/float_layers.h"

#include <cmath>
#include <cstring>

#include "tensorflow_lite/kernels/recurrent/float_cells.h"
#include "tensorflow_lite/ops/recurrent/lstm.h"
#include "tensorflow_lite/ops/recurrent/svdf.h"

namespace tailor::ops {
namespace {

using kernels::CellActivation;

const kernels::FloatCellKernels& Kernels(const Environment& environment) {
  return kernels::Get<kernels::FloatCellKernels>(environment.isa);
}

Status ResolveActivation(int number, CellActivation& activation) {
  TAILOR_REQUIRE(number >= 0 && number <= static_cast<int>(CellActivation::kSignBit), "activation %d is unknown",
                 number);
  activation = static_cast<CellActivation>(number);
  return {};
}

// Weights that are used element by element, dequantized if need be.
Status StackAsFloat(Lowering& op, const Values& parts, Value*& stack) {
  stack = nullptr;
  if (parts.empty()) return {};
  const DataType type = parts[0]->type;
  const bool bytes = type == DataType::kInt8 || type == DataType::kUInt8;
  TAILOR_TRY(ExpectTypes(parts, bytes ? type : DataType::kFloat32, "a bias or elementwise weight"));
  for (const Value* part : parts) {
    if (bytes) TAILOR_TRY(ExpectQuantized(*part, "an elementwise weight"));
  }
  stack = Stack(op, parts, DataType::kFloat32);
  return {};
}

Values Present(Values values) {
  std::erase(values, nullptr);
  return values;
}

const float* FloatsOf(const Value* value) { return value ? value->as<float>() : nullptr; }

// What the inputs add to the gates, for all times at once.
Status EmitInputProduct(Lowering& op, Product product, const Sequence& sequence, const Values& weights,
                        const Values& second_weights, Value* bias, Value*& result) {
  TAILOR_TRY(product(op, sequence.input, weights, bias, result));
  if (!sequence.second_input) return {};
  Value *first = result, *second;
  TAILOR_TRY(product(op, sequence.second_input, second_weights, nullptr, second));
  Value* sum = result = op.program.NewValue(DataType::kFloat32, first->shape);
  op.Emit("add", {first, second}, {sum}, [=](Environment& environment) -> Status {
    Kernels(environment)
        .activate(CellActivation::kNone, FloatsOf(first), FloatsOf(second), sum->size(), sum->as<float>());
    return {};
  });
  return {};
}

// Each cell sees only its own output.
Status EmitDiagonalProduct(Lowering& op, const Lstm& lstm, Value*& result) {
  Value *weights, *state = lstm.state;
  TAILOR_TRY(StackAsFloat(op, lstm.state_weights, weights));
  Value* products = result = op.program.NewValue(DataType::kFloat32, {lstm.batch, weights->size()});
  op.Emit("diagonal product", {state, weights}, {products}, [=, cells = lstm.cells](Environment&) -> Status {
    float* target = products->as<float>();
    for (const float *row = FloatsOf(state), *end = row + state->size(); row != end; row += cells) {
      for (int gate = 0; gate < weights->shape[0]; gate += cells) {
        for (int i = 0; i < cells; ++i) *target++ = row[i] * FloatsOf(weights)[gate + i];
      }
    }
    return {};
  });
  return {};
}

Status EmitProjection(Lowering& op, Product product, const Lstm& lstm, Value* hidden) {
  Value *projected, *state = lstm.state;
  TAILOR_TRY(product(op, hidden, {lstm.projection}, lstm.projection_bias, projected));
  const float clip = lstm.projection_clip > 0 ? lstm.projection_clip : INFINITY;
  op.Emit("clip", {projected}, {state}, [=](Environment&) -> Status {
    for (size_t i = 0, end = state->size(); i < end; ++i) {
      const float value = FloatsOf(projected)[i];
      state->as<float>()[i] = value > clip ? clip : value < -clip ? -clip : value;
    }
    return {};
  });
  return {};
}

Status EmitLstm(Lowering& op, Product product, const Lstm& lstm) {
  const size_t cells = lstm.cells, gate_row = cells * lstm.input_weights.size();
  kernels::FloatLstmCell cell = {cells, 0, cells, 2 * cells, 3 * cells, lstm.coupled()};
  cell.clip = lstm.cell_clip > 0 ? lstm.cell_clip : INFINITY;
  TAILOR_TRY(ResolveActivation(lstm.activation, cell.activation));
  Value *biases, *peepholes, *norms, *from_input, *gates, *cell_state = lstm.cell_state;
  TAILOR_TRY(StackAsFloat(op, lstm.biases, biases));
  TAILOR_TRY(StackAsFloat(op, lstm.peepholes, peepholes));
  TAILOR_TRY(StackAsFloat(op, lstm.norms, norms));
  TAILOR_TRY(EmitInputProduct(op, product, lstm, lstm.input_weights, lstm.second_weights, norms ? nullptr : biases,
                              from_input));

  auto loop = std::make_unique<TimeLoop>(op, "LSTM", lstm);
  TAILOR_TRY(lstm.state_weights[0]->rank() == 1 ? EmitDiagonalProduct(op, lstm, gates)
                                                : product(op, lstm.state, lstm.state_weights, nullptr, gates));
  Value* hidden = lstm.projection ? op.program.NewValue(DataType::kFloat32, {lstm.batch, lstm.cells}) : lstm.state;
  op.Emit("LSTM cell", Present({from_input, gates, cell_state, peepholes, norms, norms ? biases : nullptr}),
          {cell_state, hidden}, [=, time = loop.get(), batch = lstm.batch](Environment& environment) mutable -> Status {
            cell.peepholes = FloatsOf(peepholes);
            cell.norms = FloatsOf(norms);
            cell.biases = FloatsOf(biases);
            for (int i = 0; i < batch; ++i) {
              Kernels(environment)
                  .lstm(cell, FloatsOf(from_input) + time->Row(i) * gate_row, gates->as<float>() + i * gate_row,
                        cell_state->as<float>() + i * cells, hidden->as<float>() + i * cells);
            }
            return {};
          });
  if (lstm.projection) TAILOR_TRY(EmitProjection(op, product, lstm, hidden));
  TimeLoop::Close(op, std::move(loop));
  return {};
}

// One direction of an RNN.
struct Rnn : Sequence {
  Status ReadWeights(const Lowering& op, int first, int second_position) {
    TAILOR_REQUIRE(op.input(first + 2), "input %d is absent", first + 2);
    TAILOR_TRY(ExpectRank(*op.input(first + 2), 1, "the bias"));
    width = op.input(first + 2)->shape[0];
    TAILOR_TRY(ShapedInput(op, first, {width, input->shape.back()}, input_weights));
    TAILOR_TRY(ShapedInput(op, first + 1, {width, width}, state_weights));
    TAILOR_TRY(ShapedInput(op, first + 2, {width}, bias));
    if (second_input) TAILOR_TRY(ShapedInput(op, second_position, {width, second_input->shape[2]}, second_weights));
    return StateInput(op, first + 3, DataType::kFloat32, int64_t{batch} * width, state);
  }

  Value *input_weights = nullptr, *state_weights = nullptr, *second_weights = nullptr, *bias = nullptr;
};

Status EmitRnn(Lowering& op, Product product, const Rnn& rnn, int activation_number) {
  CellActivation activation;
  TAILOR_TRY(ResolveActivation(activation_number, activation));
  if (!rnn.output->bytes) return {};
  Value *from_input, *from_state;
  TAILOR_TRY(EmitInputProduct(op, product, rnn, {rnn.input_weights}, {rnn.second_weights}, rnn.bias, from_input));
  auto loop = std::make_unique<TimeLoop>(op, "RNN", rnn);
  TAILOR_TRY(product(op, rnn.state, {rnn.state_weights}, nullptr, from_state));
  op.Emit("RNN cell", {from_input, from_state}, {rnn.state},
          [=, time = loop.get()](Environment& environment) -> Status {
            const size_t width = rnn.width;
            for (int i = 0; i < rnn.batch; ++i) {
              Kernels(environment)
                  .activate(activation, FloatsOf(from_input) + time->Row(i) * width, FloatsOf(from_state) + i * width,
                            width, rnn.state->as<float>() + i * width);
            }
            return {};
          });
  TimeLoop::Close(op, std::move(loop));
  return {};
}

}  // namespace

Status LowerFloatLstm(Lowering& op, Product product) {
  std::vector<Lstm> directions;
  TAILOR_TRY(ReadLstm(op, DataType::kFloat32, directions));
  for (const Lstm& lstm : directions) TAILOR_TRY(EmitLstm(op, product, lstm));
  return {};
}

Status LowerFloatBasicLstm(Lowering& op, Product product) {
  BasicLstm lstm;
  Value* sums;
  TAILOR_TRY(lstm.Open(op, DataType::kFloat32));
  TAILOR_TRY(product(op, lstm.joined, {lstm.weights}, lstm.bias, sums));
  op.Emit("LSTM cell", {sums, lstm.last_state}, {lstm.output, lstm.state, lstm.gates},
          [=](Environment& environment) -> Status {
            const size_t cells = lstm.cells;
            const kernels::FloatLstmCell cell = {cells,   2 * cells, cells, 3 * cells, 0, false, CellActivation::kTanh,
                                                 INFINITY};
            // The cell adds two rows, and here the first holds everything.
            std::memset(lstm.gates->data, 0, lstm.gates->bytes);
            std::memcpy(lstm.state->data, lstm.last_state->data, lstm.state->bytes);
            for (size_t at = 0, end = lstm.batch * cells; at < end; at += cells) {
              Kernels(environment)
                  .lstm(cell, FloatsOf(sums) + 4 * at, lstm.gates->as<float>() + 4 * at, lstm.state->as<float>() + at,
                        lstm.output->as<float>() + at);
            }
            std::memcpy(lstm.gates->data, sums->data, sums->bytes);
            return {};
          });
  lstm.Close(op);
  return {};
}

Status LowerFloatRnn(Lowering& op, Product product) {
  Rnn forward, backward;
  if (op.node.op != OpCode::BIDIRECTIONAL_SEQUENCE_RNN) {
    const bool one_step = op.node.op == OpCode::RNN;
    TAILOR_TRY(op.Expect(5, 1));
    TAILOR_TRY(forward.Read(op.input(0), one_step ? 2 : 3, op.option(SequenceRNNOptions::time_major)));
    TAILOR_TRY(forward.ReadWeights(op, 1, -1));
    MakeOutputs(op, forward, nullptr, false);
    return EmitRnn(
        op, product, forward,
        op.option(one_step ? RNNOptions::fused_activation_function : SequenceRNNOptions::fused_activation_function));
  }
  using Options = BidirectionalSequenceRNNOptions;
  const bool merge = op.option(Options::merge_outputs);
  TAILOR_TRY(op.Expect(9, merge ? 1 : 2, 3));
  TAILOR_TRY(ReadBothDirections(op, op.option(Options::time_major), 9, OptionalInput(op, 10), forward, backward));
  TAILOR_TRY(forward.ReadWeights(op, 1, 10));
  TAILOR_TRY(backward.ReadWeights(op, 5, 11));
  MakeOutputs(op, forward, &backward, merge);
  TAILOR_TRY(EmitRnn(op, product, forward, op.option(Options::fused_activation_function)));
  return EmitRnn(op, product, backward, op.option(Options::fused_activation_function));
}

Status LowerFloatSvdf(Lowering& op, Product product) {
  Svdf svdf;
  CellActivation activation;
  TAILOR_TRY(svdf.Read(op, DataType::kFloat32));
  TAILOR_TRY(ResolveActivation(op.option(SVDFOptions::fused_activation_function), activation));
  TAILOR_TRY(ExpectTypes({svdf.bias}, DataType::kFloat32, "the bias"));
  if (!svdf.batch) return {};
  Value *features, *time_weights;
  TAILOR_TRY(StackAsFloat(op, {svdf.time_weights}, time_weights));
  TAILOR_TRY(product(op, svdf.input, {svdf.feature_weights}, nullptr, features));
  op.Emit("SVDF", Present({features, svdf.state, time_weights, svdf.bias}), {svdf.output, svdf.state},
          [=](Environment& environment) -> Status {
            Kernels(environment).remember(FloatsOf(features), features->size(), svdf.memory, svdf.state->as<float>());
            const size_t units = svdf.units, length = svdf.unit_length();
            for (int i = 0; i < svdf.batch; ++i) {
              float* row = svdf.output->as<float>() + i * units;
              Kernels(environment)
                  .row_dots(FloatsOf(svdf.state) + i * units * length, FloatsOf(time_weights), units, length, row);
              Kernels(environment).activate(activation, row, FloatsOf(svdf.bias), units, row);
            }
            return {};
          });
  return {};
}

}  // namespace tailor::ops
