#pragma once

#include "tensorflow_lite/core/arithmetic.h"

namespace tailor {

// The time to give ParallelFor for a quick pass over a tensor. Its neighbours have left each part of it in another
// core's cache, and a pass on one core costs far more than its arithmetic: not the reading, but overwriting later what
// two cores hold, which takes 9 ns a line between the dies of a Zen 5.
inline int64_t StreamingTime(int64_t nanoseconds, int64_t bytes) {
  constexpr int64_t kEnoughToShare = 15'000;  // more would only cut the work finer, and move parts between cores
  return Most(nanoseconds, Least(bytes / 8, kEnoughToShare));
}

}  // namespace tailor
