#pragma once

#include "tensorflow_lite/plan/lowering.h"

namespace tailor::ops {

// Reduces integers of any type and number in int64, with LiteRT's fixed-point rounding if they are quantized.
Status LowerWideReduce(Lowering& op);

}  // namespace tailor::ops
