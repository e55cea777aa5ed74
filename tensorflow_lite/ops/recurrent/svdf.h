// Reads and checks SVDF, whatever its arithmetic: filters over the features, each followed by one over time.
#pragma once

#include "tensorflow_lite/ops/recurrent/operands.h"

namespace tailor::ops {

struct Svdf {
  // Checks every shape but only the state's type, and makes the output.
  Status Read(Lowering& op, DataType state_type);

  // The filters of one unit lie together, so its sum is one dot product of this length.
  size_t unit_length() const { return size_t{1} * filters / units * memory; }

  int batch, filters, units, memory;
  Value *input, *feature_weights, *time_weights, *bias = nullptr, *state, *output;
};

}  // namespace tailor::ops
