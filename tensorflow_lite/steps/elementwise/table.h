#pragma once

#include <array>

#include "tensorflow_lite/kernels/isa.h"
#include "tensorflow_lite/steps/elementwise/formula.h"

namespace tailor {

// Indexed by a byte's bits, whether that is signed or not.
using ByteTable = std::array<uint8_t, 256>;

// The table that changes nothing.
extern const ByteTable kEveryByte;

Operation LookingUp(kernels::Isa isa, const ByteTable& table, DataType result);

}  // namespace tailor
