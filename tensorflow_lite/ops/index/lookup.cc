// The look-ups of early embedding models.
#include <algorithm>
#include <cmath>

#include "tensorflow_lite/ops/common/by_element.h"
#include "tensorflow_lite/ops/common/checks.h"
#include "tensorflow_lite/ops/common/shapes.h"
#include "tensorflow_lite/steps/indices.h"

namespace tailor::ops {
namespace {

enum Combiner { kSum, kMean, kRootOfSquares };

// The position of the query among the sorted keys, or -1.
int64_t FindKey(const Value& keys, const Value& queries, int64_t query) {
  const int32_t wanted = queries.as<int32_t>()[query];
  const int32_t *begin = keys.as<int32_t>(), *end = begin + keys.size(), *found = std::lower_bound(begin, end, wanted);
  return found != end && *found == wanted ? found - begin : -1;
}

}  // namespace

Status LowerHashtableLookup(Lowering& op) {
  TAILOR_TRY(op.Expect(3, 2));
  Value *queries = op.input(0), *keys = op.input(1), *rows = op.input(2);
  for (const Value* list : {queries, keys}) {
    TAILOR_REQUIRE(list->type == DataType::kInt32 && list->rank() == 1,
                   "the queries and the keys must be lists of int32");
  }
  TAILOR_REQUIRE(rows->rank() > 0 && rows->shape[0] == keys->size(), "there must be one row of values for each key");
  Shape shape = rows->shape;
  shape.Set(0, queries->size());
  const int64_t count = queries->size(), row = shape.Product(1, shape.rank());
  Value* hits = op.Output(1, queries->shape, DataType::kUInt8);
  op.Emit("look-up hits", {queries, keys}, {hits}, [=](Environment&) -> Status {
    for (int64_t i = 0; i < count; ++i) hits->as<uint8_t>()[i] = FindKey(*keys, *queries, i) >= 0;
    return {};
  });
  if (rows->type == DataType::kString) {
    return EmitByElement(op, rows->type, shape, {queries, keys, rows}, [=](ElementMover& mover) -> Status {
      TAILOR_TRY(mover.ReadFrom(*rows));
      for (int64_t i = 0; i < count; ++i) {
        const int64_t found = FindKey(*keys, *queries, i);
        for (int64_t j = 0; found >= 0 && j < row; ++j) mover.Move(found * row + j, i * row + j);
      }
      return {};
    });
  }
  Value* output = op.Output(0, shape, rows->type);
  const int64_t bytes = row * SizeOf(rows->type);
  op.Emit("look-up", {queries, keys, rows}, {output}, [=](Environment&) -> Status {
    std::memset(output->data, 0, output->bytes);
    for (int64_t i = 0; i < count; ++i) {
      const int64_t found = FindKey(*keys, *queries, i);
      if (found >= 0) std::memcpy(output->data + i * bytes, rows->data + found * bytes, bytes);
    }
    return {};
  });
  return {};
}

Status LowerEmbeddingLookupSparse(Lowering& op) {
  TAILOR_TRY(op.Expect(5, 1));
  Value *ids = op.input(0), *places = op.input(1), *weights = op.input(3), *table = op.input(4);
  const int combiner = op.option(EmbeddingLookupSparseOptions::combiner);
  TAILOR_REQUIRE(combiner >= kSum && combiner <= kRootOfSquares, "combiner %d is unknown", combiner);
  TAILOR_TRY(ExpectIndices(*ids, "the ids"));
  TAILOR_TRY(ExpectIndices(*places, "the indices"));
  TAILOR_TRY(ExpectType(*weights, DataType::kFloat32, "the weights"));
  TAILOR_REQUIRE(table->rank() >= 2, "the table must have at least two dimensions");
  Shape dense;
  TAILOR_TRY(KnownShape(op, 2, dense));
  const int64_t count = ids->size(), row = table->shape.Product(1, table->rank());
  TAILOR_REQUIRE(dense.rank() > 0 && weights->size() == count && places->shape == Shape({count, dense.rank()}),
                 "each id must have a weight, and an index for each dimension of the sparse tensor");
  Shape shape = WithoutAxis(dense, dense.rank() - 1);
  AppendAxes(shape, table->shape, 1, table->rank());
  Value* output = op.Output(0, shape, DataType::kFloat32);
  op.Emit("sparse embedding", {ids, places, weights, table}, {output}, [=](Environment&) -> Status {
    std::memset(output->data, 0, output->bytes);
    float* sums = nullptr;
    float total = 0;
    const auto finish = [&] {
      const float factor = 1 / (combiner == kMean ? total : std::sqrt(total));
      for (int64_t j = 0; sums && combiner != kSum && j < row; ++j) sums[j] *= factor;
      total = 0;
    };
    for (int64_t i = 0; i < count; ++i) {
      int64_t id, place = 0;
      TAILOR_TRY(Locate(*ids, {table->shape[0]}, i, 1, &id));
      for (int axis = 0; axis < dense.rank() - 1; ++axis) {
        const int64_t index = IndexAt(*places, i * dense.rank() + axis);
        if (index < 0 || index >= dense[axis]) return IndexOutOfRange(index, dense[axis]);
        place = place * dense[axis] + index;
      }
      if (output->as<float>() + place * row != sums) finish();
      sums = output->as<float>() + place * row;
      const float weight = weights->as<float>()[i], *embedding = table->as<float>() + id * row;
      total += combiner == kMean ? weight : weight * weight;
      for (int64_t j = 0; j < row; ++j) sums[j] += embedding[j] * weight;
    }
    finish();
    return {};
  });
  return {};
}

}  // namespace tailor::ops
