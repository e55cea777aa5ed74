// Integers of 2 or 4 bits, packed from the low end of each byte.
#pragma once

#include "tensorflow_lite/core/window.h"
#include "tensorflow_lite/plan/lowering.h"

namespace tailor::ops {

inline bool IsSubByte(DataType type) { return BitsOf(type) == 2 || BitsOf(type) == 4; }
Clamp SubByteRange(DataType type);

// These emit a step between a packed value and an int8 one.
Value* EmitUnpack(Lowering& op, Value* packed);
void EmitPack(Lowering& op, Value* integers, Value* packed);

}  // namespace tailor::ops
