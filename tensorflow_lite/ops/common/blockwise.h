#pragma once

#include "tensorflow_lite/plan/lowering.h"

namespace tailor::ops {

// The scales of a value that is quantized in blocks along its rows: a float16 or float32 constant, one for each block.
Status BlockScales(Lowering& op, const Value& value, Value*& scales);

}  // namespace tailor::ops
