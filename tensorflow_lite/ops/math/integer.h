#pragma once

#include "tensorflow_lite/plan/lowering.h"

namespace tailor::ops {

// Arithmetic and comparisons on the stored values, whatever their quantization. Results wrap around.
Status LowerInteger(Lowering& op);

}  // namespace tailor::ops
