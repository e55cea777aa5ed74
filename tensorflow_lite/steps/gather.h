// Copies rows that are chosen by indices known only at run time.
#pragma once

#include "tensorflow_lite/plan/program.h"

namespace tailor {

// The source is [batches, outer, bounds..., row], the indices [batches, count, bounds.rank()], and the result
// [batches, outer, count, row].
struct Gather {
  Value* source;
  Value* indices;
  Shape bounds;
  int64_t batches = 1, outer = 1, count = 1, row = 1;
};

// For a type of whole bytes.
std::unique_ptr<Step> NewGatherStep(const Gather& gather, Value* output);

}  // namespace tailor
