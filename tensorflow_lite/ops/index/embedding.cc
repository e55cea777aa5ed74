// EMBEDDING_LOOKUP in a quantized table. Only the rows that are looked up are ever widened.
#include "hwy/base.h"
#include "tensorflow_lite/core/arithmetic.h"
#include "tensorflow_lite/ops/common/blockwise.h"
#include "tensorflow_lite/ops/index/gather.h"
#include "tensorflow_lite/steps/indices.h"

namespace tailor::ops {
namespace {

struct Table {
  Gather gather;
  Value* block_scales = nullptr;  // float16 or float32; without them a row is one block
  int64_t block;
  bool is_unsigned;
};

float ScaleOf(const Table& table, int64_t row, int64_t block) {
  if (!table.block_scales) {
    const std::vector<float>& scales = table.gather.source->quantization->scales;
    return scales[scales.size() > 1 ? row : 0];
  }
  const Value& scales = *table.block_scales;
  const int64_t index = row * (table.gather.row / table.block) + block;
  return scales.type == DataType::kFloat32 ? scales.as<float>()[index]
                                           : hwy::F32FromF16(scales.as<hwy::float16_t>()[index]);
}

template <int kBits>
void Widen(const uint8_t* stored, int64_t first, int64_t count, int sign, int zero_point, float scale, float* result) {
  for (int64_t i = 0; i < count; ++i) {
    const uint64_t bit = (first + i) * kBits;
    const int element = stored[kBits == 8 ? first + i : bit / 8] >> (bit % 8) & ((1 << kBits) - 1);
    result[i] = static_cast<float>((element ^ sign) - sign - zero_point) * scale;
  }
}

void WidenRow(const Table& table, int64_t row, float* result) {
  const Value& source = *table.gather.source;
  const std::vector<int32_t>& zero_points = source.quantization->zero_points;
  const int zero_point = zero_points.empty() ? 0 : zero_points[zero_points.size() > 1 ? row : 0];
  const int bits = BitsOf(source.type), sign = table.is_unsigned ? 0 : 1 << (bits - 1);
  const auto widen = bits == 8 ? Widen<8> : bits == 4 ? Widen<4> : Widen<2>;
  for (int64_t block = 0, at = 0; at < table.gather.row; ++block, at += table.block) {
    widen(source.as<uint8_t>(), row * table.gather.row + at, table.block, sign, zero_point, ScaleOf(table, row, block),
          result + at);
  }
}

Status ReadQuantization(Lowering& op, Table& table) {
  const Value& source = *table.gather.source;
  const Quantization& quantization = *source.quantization;
  // Early converters stored signed values under the type uint8, with a zero point of 0.
  table.is_unsigned = source.type == DataType::kUInt4 || (source.type == DataType::kUInt8 && source.zero_point() != 0);
  table.block = quantization.block_size ? quantization.block_size : table.gather.row;
  for (int32_t zero_point : quantization.zero_points) {
    TAILOR_REQUIRE(zero_point >= INT8_MIN && zero_point <= UINT8_MAX, "the table has the zero point %d", zero_point);
  }
  const auto scales = static_cast<int64_t>(quantization.scales.size());
  const bool per_row = scales == source.shape[0] && quantization.dimension == 0;
  TAILOR_REQUIRE(scales == 1 || per_row || (scales == 0 && quantization.block_size),
                 "the table must have one scale, or one for each row or block");
  if (!quantization.block_size) return {};
  TAILOR_TRY(BlockScales(op, source, table.block_scales));
  return table.block_scales->Load();
}

}  // namespace

Status LowerQuantizedEmbeddingLookup(Lowering& op) {
  Table table;
  Shape shape;
  TAILOR_TRY(DescribeEmbeddingLookup(op, table.gather, shape));
  const DataType type = op.declared_output(0).type;
  if (type == table.gather.source->type && SizeOf(type) > 0) return LowerGatherRule(op, DescribeEmbeddingLookup);
  TAILOR_TRY(ReadQuantization(op, table));
  const bool half = type == DataType::kFloat16;
  Value* output = op.Output(0, shape, half ? type : DataType::kFloat32);
  if (half) TAILOR_TRY(op.environment.ReserveScratch(table.gather.row * sizeof(float)));
  op.Emit("embedding", {table.gather.source, table.gather.indices}, {output}, [=](Environment& environment) -> Status {
    const Gather& gather = table.gather;
    for (int64_t i = 0; i < gather.count; ++i) {
      int64_t row;
      TAILOR_TRY(Locate(*gather.indices, gather.bounds, i, 1, &row));
      float* wide = half ? reinterpret_cast<float*>(environment.scratch(0)) : output->as<float>() + i * gather.row;
      WidenRow(table, row, wide);
      for (int64_t j = 0; half && j < gather.row; ++j) {
        output->as<hwy::float16_t>()[i * gather.row + j] = hwy::F16FromF32(wide[j]);
      }
    }
    return {};
  });
  return {};
}

}  // namespace tailor::ops
