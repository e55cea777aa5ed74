// Ops that write elements at indices known only at run time.
#include "tensorflow_lite/ops/common/checks.h"
#include "tensorflow_lite/ops/common/shapes.h"
#include "tensorflow_lite/steps/copy.h"
#include "tensorflow_lite/steps/indices.h"

namespace tailor::ops {
namespace {

// Integers are added as unsigned, which wraps.
template <class T>
void AddRow(const std::byte* row, std::byte* sums, int64_t count) {
  for (int64_t i = 0; i < count; ++i) reinterpret_cast<T*>(sums)[i] += reinterpret_cast<const T*>(row)[i];
}

// A file's bools may hold any byte.
void OrRow(const std::byte* row, std::byte* sums, int64_t count) {
  for (int64_t i = 0; i < count; ++i) sums[i] |= std::byte{row[i] != std::byte{0}};
}

auto RowAdder(DataType type) {
  if (type == DataType::kFloat32) return AddRow<float>;
  if (type == DataType::kBool) return OrRow;
  return SizeOf(type) == 1 ? AddRow<uint8_t> : SizeOf(type) == 4 ? AddRow<uint32_t> : AddRow<uint64_t>;
}

Mover FillerOf(const Value& output) { return Mover({0, 0, {{output.size(), 0, 1}}}, SizeOf(output.type)); }

Status ExpectScalar(const Value& value, DataType type, const char* role) {
  TAILOR_REQUIRE(value.size() == 1, "%s must be a scalar, but is %s", role, value.Describe().c_str());
  return ExpectType(value, type, role);
}

}  // namespace

Status LowerScatterNd(Lowering& op) {
  TAILOR_TRY(op.Expect(3, 1));
  Value *indices = op.input(0), *updates = op.input(1);
  TAILOR_TRY(ExpectIndices(*indices, "the indices"));
  Shape shape, bounds, expected;
  TAILOR_TRY(KnownShape(op, 2, shape));
  TAILOR_REQUIRE(indices->rank() > 0 && indices->shape.back() <= shape.rank(),
                 "the last dimension of the indices must be at most the output's rank, %d", shape.rank());
  const int depth = indices->shape.back();
  AppendAxes(bounds, shape, 0, depth);
  AppendAxes(expected, indices->shape, 0, indices->rank() - 1);
  const int64_t count = expected.size(), row = shape.Product(depth, shape.rank());
  AppendAxes(expected, shape, depth, shape.rank());
  TAILOR_REQUIRE(updates->shape == expected && !expected.Defect(), "the updates must have the shape %s",
                 expected.ToString().c_str());
  Value* output = op.Output(0, shape, updates->type);
  const int64_t bytes = row * SizeOf(output->type);
  op.Emit("scatter", {indices, updates}, {output}, [=, add = RowAdder(output->type)](Environment&) -> Status {
    std::memset(output->data, 0, output->bytes);
    for (int64_t i = 0; i < count; ++i) {
      int64_t position;
      TAILOR_TRY(Locate(*indices, bounds, i, 1, &position));
      add(updates->data + i * bytes, output->data + position * bytes, row);
    }
    return {};
  });
  return {};
}

Status LowerSparseToDense(Lowering& op) {
  TAILOR_TRY(op.Expect(4, 1));
  Value *indices = op.input(0), *values = op.input(2), *rest = op.input(3);
  TAILOR_TRY(ExpectIndices(*indices, "the indices"));
  TAILOR_TRY(ExpectScalar(*rest, values->type, "the default value"));
  Shape shape;
  TAILOR_TRY(KnownShape(op, 1, shape));
  const int64_t count = indices->rank() ? indices->shape[0] : 1;
  TAILOR_REQUIRE(indices->rank() <= 2 && shape.rank() == (indices->rank() == 2 ? indices->shape[1] : 1),
                 "each value must have an index for each of the %d dimensions", shape.rank());
  TAILOR_REQUIRE(values->rank() == 0 || values->size() == count, "there must be one value, or one for each index");
  Value* output = op.Output(0, shape, values->type);
  const size_t size = SizeOf(output->type), stride = values->rank() ? size : 0;
  // Any number of empty indices all name the one element of a scalar, so the last decides.
  const int64_t first = shape.rank() == 0 && count > 0 ? count - 1 : 0;
  op.Emit("scatter", {indices, values, rest}, {output}, [=, fill = FillerOf(*output)](Environment&) -> Status {
    fill(rest->data, output->data);
    for (int64_t i = first; i < count; ++i) {
      int64_t position;
      TAILOR_TRY(Locate(*indices, shape, i, 1, &position));
      std::memcpy(output->data + position * size, values->data + i * stride, size);
    }
    return {};
  });
  return {};
}

Status LowerOneHot(Lowering& op) {
  TAILOR_TRY(op.Expect(4, 1));
  Value *indices = op.input(0), *on = op.input(2), *off = op.input(3);
  TAILOR_TRY(ExpectIndices(*indices, "the indices"));
  TAILOR_TRY(ExpectScalar(*on, on->type, "the on value"));
  TAILOR_TRY(ExpectScalar(*off, on->type, "the off value"));
  int axis;
  TAILOR_TRY(ResolveAxis(op.option(OneHotOptions::axis), indices->rank() + 1, axis));
  std::vector<int64_t> depths;
  TAILOR_TRY(KnownList(op, 1, 1, "the depth", depths));
  Value* output = op.Output(0, WithAxis(indices->shape, axis, depths[0]), on->type);
  const int64_t depth = depths[0], size = SizeOf(on->type);
  const int64_t outer = indices->shape.Product(0, axis), inner = indices->shape.Product(axis, indices->rank());
  op.Emit("one hot", {indices, on, off}, {output}, [=, fill = FillerOf(*output)](Environment&) -> Status {
    fill(off->data, output->data);
    for (int64_t i = 0; i < outer; ++i) {
      for (int64_t j = 0; j < inner; ++j) {
        const int64_t hot = IndexAt(*indices, i * inner + j);
        if (hot >= 0 && hot < depth) std::memcpy(output->data + ((i * depth + hot) * inner + j) * size, on->data, size);
      }
    }
    return {};
  });
  return {};
}

}  // namespace tailor::ops
