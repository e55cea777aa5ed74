// What MEAN, SUM and the REDUCE_ ops share.
#pragma once

#include "tensorflow_lite/ops/common/checks.h"
#include "tensorflow_lite/steps/reduce/step.h"

namespace tailor::ops {

// How to combine: the first pass reads the input's type, and any others the result's.
struct Method {
  const kernels::Reduction &first, &later;
  DataType result;
  float scale = 1;
};

class Reduction {
 public:
  // Reads the node's axes and options.
  Status Read(Lowering& op);

  // Emits the passes from `input`, which has the shape of the node's, to `output`, or to a new value if that is null.
  Value* Emit(Lowering& op, Value* input, const Method& method, Value* output = nullptr) const;

  Shape shape;        // the result's
  int64_t count = 1;  // how many elements each result combines

 private:
  bool reduced_[kMaxRank] = {};
};

}  // namespace tailor::ops
