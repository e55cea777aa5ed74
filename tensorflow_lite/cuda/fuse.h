#pragma once

#include "tensorflow_lite/cuda/finish.h"
#include "tensorflow_lite/delegate/network.h"

namespace tailor::cuda {

// A layer, and the elementwise work that finishes each of its results.
struct Fused {
  struct Operand {
    Term term;
    Value* value;  // what term.operand will point at, or null
  };

  const delegate::Layer* layer;  // of a Map, only the first input counts: its function is the first term
  std::vector<Operand> terms;
  Value* output;
};

// Joins each elementwise layer to the layer before it, where nothing else reads what passes between them.
std::vector<Fused> Fuse(const delegate::Network& network);

// From an index in `result` to the element of `operand` that broadcasts to it.
Walk Broadcasting(const Shape& operand, const Shape& result);

}  // namespace tailor::cuda
