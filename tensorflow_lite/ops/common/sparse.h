// Constants that the file stores sparse.
#pragma once

#include "tensorflow_lite/plan/lowering.h"

namespace tailor::ops {

// The dense form of an input: itself, unless the file stores it sparse. Then it is a constant that is expanded on first
// use, and shared by all plans.
Status DenseInput(Lowering& op, int position, Value*& dense);

}  // namespace tailor::ops
