// Quantized int16 ops, with LiteRT's fixed-point rounding.
#include <algorithm>
#include <cmath>

#include "tensorflow_lite/kernels/fixed_point.h"
#include "tensorflow_lite/kernels/int16_functions.h"
#include "tensorflow_lite/ops/math/convert.h"
#include "tensorflow_lite/ops/math/integer.h"
#include "tensorflow_lite/ops/math/quantized.h"
#include "tensorflow_lite/ops/math/real_function.h"

namespace tailor::ops {
namespace {

using kernels::FixedMultiplier;
using kernels::InterpolatedTable;
using kernels::MapParams;

constexpr uint8_t kCost = 60;

struct Multipliers {
  FixedMultiplier first, second, sum;
};

// `function` takes values without their zero points, and gives one.
template <int32_t (*function)(int32_t a, int32_t b, const Multipliers&)>
TAILOR_MAP_KERNEL(Rescale) {
  const Multipliers multipliers = *static_cast<const Multipliers*>(params.table);
  const int32_t a_zero = params.a.zero_point, b_zero = params.b.zero_point, zero = params.out.zero_point;
  const int32_t low = static_cast<int32_t>(params.clamp.min) - zero,
                high = static_cast<int32_t>(params.clamp.max) - zero;
  for (size_t i = 0; i < count; ++i) {
    const int32_t x = static_cast<const int16_t*>(a)[i] - a_zero, y = static_cast<const int16_t*>(b)[i] - b_zero;
    static_cast<int16_t*>(out)[i] = static_cast<int16_t>(std::clamp(function(x, y, multipliers), low, high) + zero);
  }
}

// Both operands are brought to one scale, with 15 more bits.
int32_t Add(int32_t a, int32_t b, const Multipliers& m) { return m.sum(m.first(a * 32768) + m.second(b * 32768)); }
int32_t Multiply(int32_t a, int32_t b, const Multipliers& m) {
  return m.first(kernels::Saturate<int32_t>(int64_t{a} * b));
}
int32_t Prelu(int32_t a, int32_t b, const Multipliers& m) {
  return a >= 0 ? m.first(a) : m.second(kernels::Saturate<int32_t>(int64_t{a} * b));
}
int32_t TwoSlopes(int32_t a, int32_t, const Multipliers& m) { return a >= 0 ? m.first(a) : m.second(a); }
int32_t Abs(int32_t a, int32_t, const Multipliers& m) { return m.first(a < 0 ? -a : a); }

int16_t Interpolate(int16_t a, const MapParams& params) {
  return (*static_cast<const InterpolatedTable*>(params.table))(a);
}

// p and q are the scales of the input and the output. LiteRT rounds this one down.
int16_t SquareRoot(int16_t a, const MapParams& params) {
  const float steps = std::sqrt(static_cast<float>(std::max(a - params.a.zero_point, 0)) * params.p) / params.q;
  return kernels::Saturate<int16_t>(static_cast<int32_t>(std::min(steps, 65536.0f)) + params.out.zero_point);
}

struct Sigmoid {
  explicit Sigmoid(double input_scale) {
    double exact = std::min(input_scale * 4096 * 3, 32767.0);
    for (; exact <= 32767 / 2.0 && shift < 30; exact *= 2) ++shift;
    multiplier = static_cast<int32_t>(exact);
  }
  int32_t Argument(int16_t a) const { return (a * multiplier + (1 << shift >> 1)) >> shift; }

  kernels::SigmoidTable table;
  int32_t multiplier;
  int shift = 0;
};

template <bool kTanh>
int16_t ApplySigmoid(int16_t a, const MapParams& params) {
  const auto& sigmoid = *static_cast<const Sigmoid*>(params.table);
  return kTanh ? sigmoid.table.Tanh(sigmoid.Argument(a)) : sigmoid.table.Logistic(sigmoid.Argument(a));
}

Status ChooseRescaling(Lowering& op, const Value& output, Operation& operation) {
  const Value &left = *op.input(0), &right = *op.input(op.num_inputs() - 1);
  const float ratio = left.scale() / output.scale();
  MapParams& params = operation.params = {.a = EncodingOf(left), .b = EncodingOf(right), .out = EncodingOf(output)};
  TAILOR_TRY(FusedClamp(ActivationOf(op.node), output, params.clamp));
  Multipliers multipliers = {FixedMultiplier(ratio), FixedMultiplier(ratio)};
  operation.kernel = Rescale<TwoSlopes>;
  if (Clamp bounds; IsRelu(op.node.op, bounds)) {
    const Activation activation = op.node.op == OpCode::RELU ? Activation::kRelu : Activation::kRelu6;
    TAILOR_TRY(FusedClamp(static_cast<int>(activation), output, params.clamp));
  } else if (op.node.op == OpCode::LEAKY_RELU) {
    multipliers.second = FixedMultiplier(left.scale() * op.option(LeakyReluOptions::alpha) / output.scale());
  } else if (op.node.op == OpCode::ABS) {
    operation.kernel = Rescale<Abs>;
  } else if (op.node.op == OpCode::MUL) {
    operation.kernel = Rescale<Multiply>;
    multipliers.first = FixedMultiplier(double{left.scale()} * right.scale() / output.scale());
  } else if (op.node.op == OpCode::PRELU) {
    operation.kernel = Rescale<Prelu>;
    multipliers.second = FixedMultiplier(left.scale() * right.scale() / output.scale());
  } else {
    const double common = 2 * std::max(left.scale(), right.scale());
    operation.kernel = Rescale<Add>;
    multipliers = {FixedMultiplier(left.scale() / common),
                   FixedMultiplier((op.node.op == OpCode::SUB ? -right.scale() : right.scale()) / common),
                   FixedMultiplier(common / (32768 * output.scale()))};
  }
  operation.table = std::make_shared<Multipliers>(multipliers);
  return {};
}

}  // namespace

Status LowerInt16Rescaling(Lowering& op) {
  const OpCode code = op.node.op;
  const bool may_be_plain = code == OpCode::ADD || code == OpCode::SUB || code == OpCode::MUL || code == OpCode::ABS;
  const int inputs = code == OpCode::ADD || code == OpCode::SUB || code == OpCode::MUL || code == OpCode::PRELU ? 2 : 1;
  Shape shape;
  Value output;
  TAILOR_TRY(BroadcastInputs(op, inputs, shape, code == OpCode::PRELU));
  if (code == OpCode::PRELU) TAILOR_TRY(ExpectType(*op.input(1), DataType::kInt8, "the slopes"));
  if (may_be_plain && op.declared_output(0).quantization.scales.empty()) return LowerInteger(op);
  TAILOR_TRY(ExpectQuantizedOperands(op, inputs, output));
  Formula formula(shape);
  const int left = formula.Read(op.input(0)),
            right = Convert(formula, formula.Read(op.input(inputs - 1)), DataType::kInt16);
  Operation operation = {.type = DataType::kInt16, .cost = kCost};
  TAILOR_TRY(ChooseRescaling(op, output, operation));
  int result = formula.Apply(std::move(operation), left, right);
  // A product may be stored in 8 bits, which the clamp has seen to.
  if (code == OpCode::MUL && (output.type == DataType::kInt8 || output.type == DataType::kUInt8))
    Convert(formula, result, output.type);
  return EmitFormula(op, formula);
}

Status LowerInt16Function(Lowering& op) {
  Value output;
  TAILOR_TRY(op.Expect(1, 1));
  TAILOR_TRY(ExpectQuantizedOperands(op, 1, output));
  Value* input = op.input(0);
  Formula formula(input->shape);
  Operation operation = {.type = DataType::kInt16, .cost = kCost};
  if (op.node.op == OpCode::LOGISTIC || op.node.op == OpCode::TANH) {
    TAILOR_REQUIRE(input->zero_point() == 0 && output.zero_point() == 0, "the zero points must be 0");
    TAILOR_REQUIRE(std::abs(output.scale() * 32768 - 1) < 1e-3f, "the output's scale must be 1/32768, not %g",
                   output.scale());
    operation.kernel =
        op.node.op == OpCode::TANH ? kernels::kPlain<ApplySigmoid<true>> : kernels::kPlain<ApplySigmoid<false>>;
    operation.table = std::make_shared<Sigmoid>(input->scale());
  } else if (op.node.op == OpCode::SQRT) {
    operation.kernel = kernels::kPlain<SquareRoot>;
    operation.params = {.p = input->scale(), .q = output.scale(), .a = EncodingOf(*input), .out = EncodingOf(output)};
  } else {
    operation.kernel = kernels::kPlain<Interpolate>;
    operation.table = std::make_shared<InterpolatedTable>(FunctionOf(op.node), input->scale(), input->zero_point(),
                                                          output.scale(), output.zero_point());
  }
  formula.Apply(std::move(operation), formula.Read(input));
  return EmitFormula(op, formula);
}

}  // namespace tailor::ops
