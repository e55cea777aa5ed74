// Writing out the elements that a broadcast operand stands for.
#pragma once

#include <cstddef>
#include <cstdint>

#include "tensorflow_lite/core/shape.h"

namespace tailor::kernels {

// How a result's flat index selects an element of an operand. It says nothing of the result's shape, so it holds across
// reshapes. Neighbouring axes of one kind are merged: they alternate between those that the operand has and lacks.
struct Broadcast {
  Broadcast() = default;
  // The shapes must be compatible.
  Broadcast(const Shape& operand, const Shape& result);

  bool operator==(const Broadcast&) const = default;

  bool repeats(int axis) const { return (axis % 2 == 0) == repeats_innermost; }
  bool is_identity() const { return rank == 0; }
  // The distance after which the elements recur. Not for the identity.
  int64_t period() const;
  // The operand's element for one of the result's, whose coordinates go to `position` if that is given.
  int64_t IndexOf(int64_t index, int64_t* position = nullptr) const;

  int64_t extents[kMaxRank] = {};  // the innermost first
  int rank = 0;
  bool repeats_innermost = false;
};

// Expand may write this many bytes past the end of its target.
inline constexpr size_t kExpandSlack = 64;

// Finds the operand's elements, each of 1, 2, 4, 8 or 16 bytes, for the result's [first, first + count). Returns where
// they are: in `source` if they lie there in order, else in `target`.
const std::byte* Expand(const Broadcast& broadcast, size_t element_size, const std::byte* source, int64_t first,
                        int64_t count, std::byte* target);

}  // namespace tailor::kernels
