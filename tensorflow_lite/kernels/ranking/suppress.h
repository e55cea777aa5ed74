// Greedy non-maximum suppression of boxes.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

namespace tailor::kernels {

struct Box {
  float top, left, bottom, right;
};

struct Detection {
  Box box;
  float score;
  int32_t index;
};

// Gives a box on demand, since most are never looked at.
class BoxSource {
 public:
  virtual Box At(int index) const = 0;
};

struct Suppression {
  int limit;
  float score_threshold;    // a box must score above this,
  float overlap_threshold;  // and its intersection over union with each better one must stay below this
  float decay = 0;          // soft suppression multiplies a score by exp(-decay * overlap^2)
};

inline int64_t SuppressScratchBytes(int64_t count) { return count * (sizeof(Detection) + 12); }

// The boxes that remain, best first and equal ones in order. They lie in the scratch.
std::span<const Detection> Suppress(const BoxSource& boxes, std::span<const float> scores, const Suppression& rule,
                                    std::byte* scratch);

// The greatest of each row's `length` scores.
void RowMaxima(const float* scores, size_t rows, size_t stride, size_t length, float* maxima);
void RowMaxima(const uint8_t* scores, size_t rows, size_t stride, size_t length, float* maxima);

}  // namespace tailor::kernels
