#pragma once

#include <vector>

#include "tensorflow_lite/plan/lowering.h"
#include "tensorflow_lite/runtime/substitute.h"

namespace tailor::ops {

// The body of a recurrent layer multiplies one row of its sequence by weights on each turn, and so fetches them all for
// each row. This multiplies the whole sequence before the loop, puts the result in its place among the `arguments`, and
// adds substitutes for the body's products.
Status ProjectSequences(Lowering& loop, const Subgraph& condition, const Subgraph& body, std::vector<Value*>& arguments,
                        std::vector<Substitute>& substitutes);

}  // namespace tailor::ops
