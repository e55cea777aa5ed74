#include "tensorflow_lite/ops/math/sub_byte.h"

namespace tailor::ops {

Clamp SubByteRange(DataType type) {
  return type == DataType::kInt4 ? Clamp{-8, 7} : type == DataType::kUInt4 ? Clamp{0, 15} : Clamp{-2, 1};
}

Value* EmitUnpack(Lowering& op, Value* packed) {
  Value* integers = op.program.NewValue(DataType::kInt8, packed->shape, packed->quantization);
  op.Emit("unpack bits", {packed}, {integers}, [=](Environment&) -> Status {
    const int bits = BitsOf(packed->type), mask = (1 << bits) - 1;
    const int sign = -static_cast<int>(SubByteRange(packed->type).min);
    const uint8_t* fields = packed->as<uint8_t>();
    int8_t* results = integers->as<int8_t>();
    for (int64_t i = 0, count = packed->size(); i < count; ++i) {
      const int field = fields[i * bits >> 3] >> (i * bits & 7) & mask;
      results[i] = static_cast<int8_t>((field ^ sign) - sign);
    }
    return {};
  });
  return integers;
}

void EmitPack(Lowering& op, Value* integers, Value* packed) {
  op.Emit("pack bits", {integers}, {packed}, [=](Environment&) -> Status {
    const int bits = BitsOf(packed->type), mask = (1 << bits) - 1;
    std::memset(packed->data, 0, packed->bytes);
    for (int64_t i = 0, count = packed->size(); i < count; ++i) {
      packed->as<uint8_t>()[i * bits >> 3] |= (integers->as<uint8_t>()[i] & mask) << (i * bits & 7);
    }
    return {};
  });
}

}  // namespace tailor::ops
