#pragma once

#include <vector>

#include "tensorflow_lite/core/graph.h"

namespace tailor::ops {

// Which node of a subgraph writes each tensor, and how often it is read.
class Wiring {
 public:
  explicit Wiring(const Subgraph& subgraph);

  // Null unless the tensor comes from that op, with that many inputs and all of them present.
  const Node* Producer(int tensor, OpCode op, size_t inputs) const;
  // Being an output of the subgraph counts.
  int reads(int tensor) const { return reads_[tensor]; }

 private:
  std::vector<const Node*> producers_;
  std::vector<int> reads_;
};

}  // namespace tailor::ops
