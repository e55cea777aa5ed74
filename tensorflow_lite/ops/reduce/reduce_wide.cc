// The reductions that models seldom spend time in.
#include "tensorflow_lite/ops/reduce/reduce_wide.h"

#include <algorithm>
#include <bit>

#include "tensorflow_lite/kernels/fixed_point.h"
#include "tensorflow_lite/kernels/reduce/plain.h"
#include "tensorflow_lite/ops/math/convert.h"
#include "tensorflow_lite/ops/math/quantized.h"
#include "tensorflow_lite/ops/reduce/reduction.h"

namespace tailor::ops {
namespace {

using kernels::MapParams;

struct Average {
  int64_t count;
  double ratio;                         // of the input's scale to the output's
  kernels::FixedMultiplier multiplier;  // that, over the count
};

int64_t Divide(int64_t sum, const MapParams& params) { return sum / static_cast<const Average*>(params.table)->count; }

int64_t Limit(int64_t value, const MapParams& params) {
  return std::clamp(value, static_cast<int64_t>(params.clamp.min), static_cast<int64_t>(params.clamp.max));
}

// The extreme of no elements is an end of int64's range. This gives that end of a narrower range.
template <int kBits>
int64_t NarrowEnd(int64_t end) {
  return end >> (64 - kBits);
}

int64_t Requantize(int64_t sum, const MapParams& params) {
  const auto& average = *static_cast<const Average*>(params.table);
  const int64_t centred = sum - average.count * params.a.zero_point;
  // The fixed-point form takes 32 bits, and is coarse for large counts.
  const bool fits = centred == static_cast<int32_t>(centred) && average.count <= 1 << 16;
  const double steps =
      fits ? average.multiplier(static_cast<int32_t>(centred)) : static_cast<double>(centred) * average.ratio;
  return Limit(static_cast<int64_t>(__builtin_round(std::clamp(steps, -1e6, 1e6))) + params.out.zero_point, params);
}

Operation Requantizing(const Value& input, const Value& output, int64_t count, bool is_mean) {
  Average average = {count, double{input.scale()} / output.scale()};
  kernels::FixedMultiplier& multiplier = average.multiplier = kernels::FixedMultiplier(average.ratio);
  if (is_mean && count) {
    const int shift = std::min<int>(
        {static_cast<int>(std::bit_width(static_cast<uint64_t>(count))) - 1, 32, 31 + multiplier.exponent});
    multiplier.mantissa = static_cast<int32_t>((int64_t{multiplier.mantissa} << shift) / count);
    multiplier.exponent -= shift;
    average.ratio /= static_cast<double>(count);
  }
  return {.kernel = kernels::kPlain<Requantize>,
          .type = DataType::kInt64,
          .params = {.clamp = RangeOf(input.type), .a = EncodingOf(input), .out = EncodingOf(output)},
          .table = std::make_shared<Average>(average)};
}

}  // namespace

Status LowerWideReduce(Lowering& op) {
  Reduction reduction;
  TAILOR_TRY(reduction.Read(op));
  Value* input = op.input(0);
  const OpCode code = op.node.op;
  const bool is_extreme = code == OpCode::REDUCE_MAX || code == OpCode::REDUCE_MIN;
  const kernels::Reduction& kernel = code == OpCode::REDUCE_MAX    ? kernels::kInt64Largest
                                     : code == OpCode::REDUCE_MIN  ? kernels::kInt64Smallest
                                     : code == OpCode::REDUCE_PROD ? kernels::kInt64Product
                                                                   : kernels::kInt64Sum;
  Formula widening(input->shape), narrowing(reduction.shape);
  Convert(widening, widening.Read(input), DataType::kInt64);
  int result =
      narrowing.Read(reduction.Emit(op, EmitTemporary(op, std::move(widening)), {kernel, kernel, DataType::kInt64}));
  if (is_extreme && reduction.count == 0 && input->type != DataType::kInt64) {
    result = narrowing.Apply(
        {.kernel = input->type == DataType::kInt32 ? kernels::kPlain<NarrowEnd<32>> : kernels::kPlain<NarrowEnd<16>>,
         .type = DataType::kInt64},
        result);
  } else if (!is_extreme && input->quantized() && SizeOf(input->type) <= 2) {
    Value output;
    TAILOR_TRY(ExpectQuantizedOperands(op, 1, output));
    result = narrowing.Apply(Requantizing(*input, output, reduction.count, code == OpCode::MEAN), result);
  } else if (code == OpCode::MEAN && reduction.count) {
    result = narrowing.Apply({.kernel = kernels::kPlain<Divide>,
                              .type = DataType::kInt64,
                              .table = std::make_shared<Average>(Average{reduction.count})},
                             result);
  }
  Convert(narrowing, result, input->type);
  op.Bind(0, EmitTemporary(op, std::move(narrowing)));
  return {};
}

Status LowerProduct(Lowering& op) {
  Reduction reduction;
  TAILOR_TRY(reduction.Read(op));
  Value* input = op.input(0);
  const Method method = {kernels::kFloatProduct, kernels::kFloatProduct, DataType::kFloat32};
  if (input->type == DataType::kFloat32) {
    reduction.Emit(op, input, method, op.Output(0, reduction.shape, input->type));
    return {};
  }
  if (!input->quantized() || SizeOf(input->type) > 2) return LowerWideReduce(op);
  Value output;
  TAILOR_TRY(ExpectQuantizedOperands(op, 1, output));
  Formula reals(input->shape), stored(reduction.shape);
  ReadReal(op, reals, input);
  Value* product = reduction.Emit(op, EmitTemporary(op, std::move(reals)), method);
  stored.Apply(Quantizing(op.environment.isa, input->type, 1 / output.scale(), output.zero_point()),
               stored.Read(product));
  return EmitFormula(op, stored);
}

}  // namespace tailor::ops
