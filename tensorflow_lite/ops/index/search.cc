// Ops whose result is as long as what they find.
#include "tensorflow_lite/ops/common/checks.h"
#include "tensorflow_lite/ops/common/key_index.h"

namespace tailor::ops {
namespace {

// An element's bits, with the two zeros of float32 made one.
uint64_t KeyAt(const Value& value, size_t size, int64_t position) {
  if (size == 1) return value.as<uint8_t>()[position];
  if (size == 2) return value.as<uint16_t>()[position];
  if (size == 8) return value.as<uint64_t>()[position];
  const uint32_t bits = value.as<uint32_t>()[position];
  return value.type == DataType::kFloat32 && bits == 0x80000000 ? 0 : bits;
}

}  // namespace

Status LowerWhere(Lowering& op) {
  TAILOR_TRY(op.Expect(1, 1));
  Value *input = op.input(0), *output = op.DynamicOutput(0, DataType::kInt64);
  op.Emit("where", {input}, {output}, [=, shape = input->shape](Environment&) -> Status {
    const size_t size = SizeOf(input->type);
    const int64_t count = shape.size();
    int64_t found = 0;
    for (int64_t i = 0; i < count; ++i) found += KeyAt(*input, size, i) != 0;
    TAILOR_TRY(output->Resize({found, shape.rank()}));
    int64_t* coordinates = output->as<int64_t>();
    for (int64_t i = 0; i < count; ++i) {
      if (KeyAt(*input, size, i) == 0) continue;
      int64_t rest = i;
      for (int axis = shape.rank() - 1; axis >= 0; rest /= shape[axis--]) coordinates[axis] = rest % shape[axis];
      coordinates += shape.rank();
    }
    return {};
  });
  return {};
}

Status LowerUnique(Lowering& op) {
  TAILOR_TRY(op.Expect(1, 2));
  Value* input = op.input(0);
  TAILOR_TRY(ExpectRank(*input, 1, "the input"));
  const bool wide = op.declared_output(1).type == DataType::kInt64;
  Value* distinct = op.DynamicOutput(0, input->type);
  Value* indices = op.Output(1, input->shape, wide ? DataType::kInt64 : DataType::kInt32);
  op.Emit("unique", {input}, {distinct, indices}, [=, seen = KeyIndex()](Environment&) mutable -> Status {
    const size_t size = SizeOf(input->type);
    const int64_t count = input->size();
    TAILOR_TRY(distinct->Resize({count}));
    TAILOR_TRY(seen.Reset(count));
    int32_t found = 0;
    for (int64_t i = 0; i < count; ++i) {
      const uint64_t key = KeyAt(*input, size, i), hash = seen.Hash(key);
      int32_t entry = seen.Find(hash, [&](int32_t other) { return KeyAt(*distinct, size, other) == key; });
      if (entry == KeyIndex::kAbsent) {
        seen.Add(hash, entry = found++);
        std::memcpy(distinct->data + entry * size, input->data + i * size, size);
      }
      if (wide) {
        indices->as<int64_t>()[i] = entry;
      } else {
        indices->as<int32_t>()[i] = entry;
      }
    }
    distinct->shape.Set(0, found);
    distinct->bytes = found * size;
    return {};
  });
  return {};
}

}  // namespace tailor::ops
