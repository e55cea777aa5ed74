// TOPK_V2.
#include "tensorflow_lite/kernels/ranking/top_k.h"

#include "tensorflow_lite/ops/common/checks.h"

namespace tailor::ops {
namespace {

struct TopKCall {
  Value *input, *values, *positions;
  int length, k;
  kernels::Isa isa;
};

template <class T>
void RankRows(const TopKCall& call, int64_t begin, int64_t end, std::byte* scratch) {
  for (int64_t row = begin; row < end; ++row) {
    const T* source = call.input->as<T>() + row * call.length;
    const int32_t* order = kernels::TopK(call.isa, source, call.length, call.k, scratch);
    T* values = call.values->as<T>() + row * call.k;
    for (int i = 0; i < call.k; ++i) values[i] = source[order[i]];
    if (call.positions->type == DataType::kInt32) {
      std::memcpy(call.positions->as<int32_t>() + row * call.k, order, call.k * sizeof *order);
    } else {
      for (int i = 0; i < call.k; ++i) call.positions->as<int16_t>()[row * call.k + i] = static_cast<int16_t>(order[i]);
    }
  }
}

Status LowerTopK(Lowering& op, decltype(RankRows<float>)* rank_rows) {
  TAILOR_TRY(op.Expect(2, 2));
  const DataType count_type = op.input(1)->type;
  TAILOR_REQUIRE((count_type == DataType::kInt32 || count_type == DataType::kInt16) && op.input(1)->size() == 1,
                 "k must be one int32 or int16");
  TAILOR_TRY(op.Known(1));
  Value* input = op.input(0);
  TAILOR_REQUIRE(input->rank() > 0, "the input must have a dimension");
  const int length = input->shape.back();
  const int k = count_type == DataType::kInt32 ? *op.input(1)->as<int32_t>() : *op.input(1)->as<int16_t>();
  TAILOR_REQUIRE(k >= 0 && k <= length, "k is %d, but the last dimension is %d", k, length);
  const bool short_positions = op.declared_output(1).type == DataType::kInt16;
  TAILOR_REQUIRE(!short_positions || length <= 1 << 15, "int16 cannot number %d elements", length);

  Shape shape = input->shape;
  shape.Set(shape.rank() - 1, k);
  const TopKCall call = {input,
                         op.Output(0, shape, input->type),
                         op.Output(1, shape, short_positions ? DataType::kInt16 : DataType::kInt32),
                         length,
                         k,
                         op.environment.isa};
  if (call.values->bytes) TAILOR_TRY(op.environment.ReserveScratch(kernels::TopKScratchBytes(length)));
  op.Emit("top k", {input}, {call.values, call.positions}, [=](Environment& environment) -> Status {
    environment.pool.ParallelFor(
        input->size() / length, input->size() + 20 * call.values->size(),
        [&](int64_t begin, int64_t end, int thread) { rank_rows(call, begin, end, environment.scratch(thread)); });
    return {};
  });
  return {};
}

}  // namespace

Status LowerTopKFloat(Lowering& op) { return LowerTopK(op, RankRows<float>); }
Status LowerTopKUInt8(Lowering& op) { return LowerTopK(op, RankRows<uint8_t>); }
Status LowerTopKInt8(Lowering& op) { return LowerTopK(op, RankRows<int8_t>); }
Status LowerTopKInt16(Lowering& op) { return LowerTopK(op, RankRows<int16_t>); }
Status LowerTopKInt32(Lowering& op) { return LowerTopK(op, RankRows<int32_t>); }
Status LowerTopKInt64(Lowering& op) { return LowerTopK(op, RankRows<int64_t>); }

}  // namespace tailor::ops
