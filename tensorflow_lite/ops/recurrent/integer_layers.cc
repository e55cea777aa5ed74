// The recurrent ops with 8-bit activations and 16-bit state. Scales combine in LiteRT's precision and order, since the
// state carries every rounding on.
#include <cmath>

#include "tensorflow_lite/kernels/recurrent/integer_cells.h"
#include "tensorflow_lite/ops/recurrent/integer_product.h"
#include "tensorflow_lite/ops/recurrent/lstm.h"
#include "tensorflow_lite/ops/recurrent/svdf.h"

namespace tailor::ops {
namespace {

using kernels::FixedMultiplier;

constexpr int32_t kNoClip = 128;

const kernels::IntegerRowKernels& RowKernels(const Environment& environment) {
  return kernels::Get<kernels::IntegerRowKernels>(environment.isa);
}

// How many of an int16's 15 bits lie before the point; -1 unless it is from 0 to 6.
int IntegerBits(float scale) {
  for (int bits = 0; bits <= 6; ++bits) {
    if (std::fabs(scale * (1 << (15 - bits)) - 1) < 7e-4f) return bits;
  }
  return -1;
}

// The first four are the gates before normalisation, in the file's order, and the last is the cells' output.
Status Intermediate(const Lowering& op, int position, const Quantization*& quantization) {
  TAILOR_REQUIRE(op.node.intermediates.size() == 5 && op.node.intermediates[position] != kNoTensor,
                 "an int8 LSTM must have 5 intermediate tensors; the form with 12 and 8-bit gates is not implemented");
  quantization = &op.subgraph.tensors[op.node.intermediates[position]].quantization;
  return ExpectQuantized(Value(DataType::kInt8, {}, quantization), "an intermediate tensor");
}

int PeepholeOf(int gate) { return gate ? gate - 1 : 0; }

Status ResolveScales(const Lowering& op, const Lstm& lstm, const Quantization& hidden, kernels::IntegerLstmCell& cell) {
  TAILOR_TRY(
      ExpectAllQuantized({lstm.input, lstm.state, lstm.cell_state, lstm.output}, "the input, states and output"));
  for (const Values* group : {&lstm.peepholes, &lstm.norms}) {
    TAILOR_TRY(ExpectTypes(*group, DataType::kInt16, "a peephole or normalisation weight"));
    TAILOR_TRY(ExpectAllQuantized(*group, "a peephole or normalisation weight"));
  }
  cell.cells = lstm.cells;
  cell.coupled = lstm.coupled();
  cell.state_bits = IntegerBits(lstm.cell_state->scale());
  TAILOR_REQUIRE(cell.state_bits >= 0, "the cell state's scale %g is not a power of two from 2^-15 to 2^-9",
                 lstm.cell_state->scale());
  cell.clip = static_cast<int32_t>(std::fmin(lstm.cell_clip / lstm.cell_state->scale(), INT16_MAX));
  cell.to_hidden = FixedMultiplier(static_cast<float>(0x1p-30 / hidden.scales[0]));
  cell.hidden_zero_point = hidden.zero_points[0];

  for (size_t i = 0; i < lstm.input_weights.size(); ++i) {
    kernels::IntegerGate& gate = cell.gates[i];
    float scale = 0x1p-12f;
    if (!lstm.norms.empty()) {
      const Quantization* unnormalised;
      TAILOR_TRY(Intermediate(op, (i + 1) % 4, unnormalised));
      scale = unnormalised->scales[0];
      gate.norm.scale = FixedMultiplier(lstm.norms[i]->scale() * 4096.0);
      gate.norm.least_variance = static_cast<int32_t>(std::fmin(std::fmax(10000 * lstm.norms[i]->scale(), 1), 0x1p30f));
    }
    gate.from_input = FixedMultiplier(lstm.input_weights[i]->scale() * lstm.input->scale() / scale);
    gate.from_state = FixedMultiplier(lstm.state_weights[i]->scale() * lstm.state->scale() / scale);
    if (lstm.peepholes.empty()) continue;
    const double peephole = lstm.peepholes[PeepholeOf(i)]->scale();
    gate.from_cell = FixedMultiplier(static_cast<float>(peephole / (1 << (15 - cell.state_bits)) / scale));
  }
  return {};
}

void EmitCell(Lowering& op, const Lstm& lstm, kernels::IntegerLstmCell cell, const TimeLoop* time, Value* from_input,
              Value* from_state, Value* hidden) {
  Values inputs = {from_input, from_state, lstm.cell_state};
  for (const Values* group : {&lstm.peepholes, &lstm.norms, &lstm.biases}) {
    for (Value* value : *group) inputs.push_back(value);
  }
  op.Emit("LSTM cell", inputs, {lstm.cell_state, hidden}, [=](Environment& environment) mutable -> Status {
    const size_t gates = lstm.biases.size(), cells = cell.cells;
    for (size_t i = 0; i < gates; ++i) {
      if (!lstm.peepholes.empty() && i != 1) cell.gates[i].peephole = lstm.peepholes[PeepholeOf(i)]->as<int16_t>();
      if (!lstm.norms.empty()) cell.gates[i].norm.weights = lstm.norms[i]->as<int16_t>();
      cell.gates[i].norm.biases = lstm.biases[i]->as<int32_t>();
    }
    for (int i = 0; i < lstm.batch; ++i) {
      kernels::Get<kernels::IntegerLstmKernels>(environment.isa)
          .lstm(cell, from_input->as<int32_t>() + time->Row(i) * gates * cells,
                from_state->as<int32_t>() + i * gates * cells, lstm.cell_state->as<int16_t>() + i * cells,
                hidden->as<int8_t>() + i * cells, reinterpret_cast<int16_t*>(environment.scratch(0)));
    }
    return {};
  });
}

Status EmitProjection(Lowering& op, const Lstm& lstm, Value* hidden) {
  Value *sums, *state = lstm.state;
  TAILOR_TRY(IntegerProduct(op, hidden, {lstm.projection}, lstm.projection_bias, sums));
  const FixedMultiplier scale(lstm.projection->scale() * hidden->scale() / state->scale());
  const auto clip = static_cast<int32_t>(std::fmin(lstm.projection_clip / lstm.output->scale(), INT8_MAX));
  op.Emit("rescale", {sums}, {state}, [=](Environment& environment) -> Status {
    RowKernels(environment)
        .to_int8(sums->as<int32_t>(), nullptr, state->bytes, scale, state->zero_point(), clip ? clip : kNoClip,
                 state->as<int8_t>());
    return {};
  });
  return {};
}

}  // namespace

Status LowerLstmInt8(Lowering& op) {
  std::vector<Lstm> directions;
  const Quantization* hidden_quantization;
  TAILOR_TRY(Intermediate(op, 4, hidden_quantization));
  TAILOR_TRY(ReadLstm(op, DataType::kInt16, directions));
  if (directions.empty()) return {};
  const Lstm& lstm = directions[0];
  if (lstm.projection) {
    // LiteRT negates this zero point on both sides, which moves where the cells' output saturates.
    const int32_t negated = -hidden_quantization->zero_points[0];
    hidden_quantization = op.program.NewQuantization({hidden_quantization->scales, {negated}});
  }
  kernels::IntegerLstmCell cell = {};
  TAILOR_TRY(ResolveScales(op, lstm, *hidden_quantization, cell));
  TAILOR_TRY(ExpectRank(*lstm.state_weights[0], 2, "the recurrent weights"));
  TAILOR_TRY(ExpectTypes(lstm.biases, DataType::kInt32, "the bias"));
  TAILOR_TRY(op.environment.ReserveScratch(kernels::IntegerLstmScratchBytes(lstm.cells)));

  Value *biases = lstm.norms.empty() ? Stack(op, lstm.biases, DataType::kInt32) : nullptr, *from_input, *from_state;
  TAILOR_TRY(IntegerProduct(op, lstm.input, lstm.input_weights, biases, from_input));
  auto loop = std::make_unique<TimeLoop>(op, "LSTM", lstm);
  TAILOR_TRY(IntegerProduct(op, lstm.state, lstm.state_weights, nullptr, from_state));
  Value* hidden = lstm.projection ? op.program.NewValue(DataType::kInt8, {lstm.batch, lstm.cells}, hidden_quantization)
                                  : lstm.state;
  EmitCell(op, lstm, cell, loop.get(), from_input, from_state, hidden);
  if (lstm.projection) TAILOR_TRY(EmitProjection(op, lstm, hidden));
  TimeLoop::Close(op, std::move(loop));
  return {};
}

Status LowerBasicLstmUInt8(Lowering& op) {
  TAILOR_REQUIRE(IsBasicLstm(op), "a uint8 LSTM must have the basic kernel type");
  BasicLstm lstm;
  TAILOR_TRY(lstm.Open(op, DataType::kInt16));
  TAILOR_TRY(ExpectAllQuantized({lstm.weights, lstm.bias, lstm.state}, "the weights, bias and state"));
  TAILOR_REQUIRE(IntegerBits(lstm.state->scale()) == 4, "the state's scale is %g, not 2^-11", lstm.state->scale());
  // The format fixes the activations' range at [-1, 1), whatever the file declares.
  Value *joined = op.program.NewView(lstm.joined, lstm.joined->shape), *sums;
  joined->quantization = op.program.NewQuantization({{0x1p-7f}, {128}});
  TAILOR_TRY(EmitSums(op, joined, lstm.weights, lstm.bias, sums));
  const FixedMultiplier scale(4096.0 * lstm.bias->scale());
  op.Emit("LSTM cell", {sums, lstm.last_state}, {lstm.output, lstm.state, lstm.gates},
          [=](Environment& environment) -> Status {
            // Unlike FixedMultiplier, LiteRT's matrix product rounds the second time with ties upward too.
            const int shift = static_cast<int>(Most(-scale.exponent, 0));
            FixedMultiplier unshifted = scale;
            unshifted.exponent += shift;
            for (size_t i = 0, end = sums->size(); i < end; ++i) {
              const int64_t high = unshifted(sums->as<int32_t>()[i]);
              lstm.gates->as<int16_t>()[i] = kernels::Saturate<int16_t>((high + (int64_t{1} << shift >> 1)) >> shift);
            }
            for (size_t at = 0; at < lstm.output->bytes; at += lstm.cells) {
              kernels::Get<kernels::BasicLstmKernels>(environment.isa)
                  .lstm(lstm.gates->as<int16_t>() + 4 * at, lstm.cells, lstm.last_state->as<int16_t>() + at,
                        lstm.state->as<int16_t>() + at, lstm.output->as<uint8_t>() + at);
            }
            return {};
          });
  lstm.Close(op);
  return {};
}

// As in LiteRT, the output's range does the work of the fused activation.
Status LowerSvdfInt8(Lowering& op) {
  Svdf svdf;
  TAILOR_TRY(svdf.Read(op, DataType::kInt16));
  TAILOR_REQUIRE(op.option(SVDFOptions::fused_activation_function) == static_cast<int>(Activation::kRelu),
                 "an int8 SVDF must have a fused RELU");
  TAILOR_TRY(ExpectAllQuantized({svdf.input, svdf.time_weights, svdf.state, svdf.output}, "each tensor"));
  TAILOR_TRY(ExpectType(*svdf.time_weights, DataType::kInt16, "the time weights"));
  TAILOR_TRY(ExpectTypes({svdf.bias}, DataType::kInt32, "the bias"));
  if (!svdf.batch) return {};
  Value* sums;
  TAILOR_TRY(IntegerProduct(op, svdf.input, {svdf.feature_weights}, nullptr, sums));
  const FixedMultiplier to_state(svdf.input->scale() * svdf.feature_weights->scale() / svdf.state->scale());
  const FixedMultiplier to_output(svdf.state->scale() * svdf.time_weights->scale() / svdf.output->scale());
  TAILOR_TRY(op.environment.ReserveScratch(Most(sums->bytes, 2 * svdf.time_weights->bytes) + kReadSlack));
  op.Emit("SVDF", {sums, svdf.state, svdf.time_weights, svdf.bias ? svdf.bias : sums}, {svdf.output, svdf.state},
          [=, length = svdf.unit_length(), zero_point = svdf.output->zero_point()](Environment& environment) -> Status {
            const kernels::IntegerRowKernels& kernels = RowKernels(environment);
            auto* features = reinterpret_cast<int16_t*>(environment.scratch(0));
            kernels.to_int16(sums->as<int32_t>(), sums->bytes / 4, to_state, features);
            kernels.remember(features, sums->bytes / 4, svdf.memory, svdf.state->as<int16_t>());
            auto* dots = reinterpret_cast<int32_t*>(environment.scratch(0));
            for (size_t at = 0; at < svdf.output->bytes; at += svdf.units) {
              kernels.row_dots(svdf.state->as<int16_t>() + at * length, svdf.time_weights->as<int16_t>(), svdf.units,
                               length, dots);
              kernels.to_int8(dots, svdf.bias ? svdf.bias->as<int32_t>() : nullptr, svdf.units, to_output, zero_point,
                              kNoClip, svdf.output->as<int8_t>() + at);
            }
            return {};
          });
  return {};
}

}  // namespace tailor::ops
