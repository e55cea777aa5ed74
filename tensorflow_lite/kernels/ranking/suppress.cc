#include "tensorflow_lite/kernels/ranking/suppress.h"

#include <algorithm>
#include <cmath>

#include "tensorflow_lite/kernels/ranking/order_key.h"

namespace tailor::kernels {
namespace {

struct Candidate {
  float score;
  int32_t index;
  int32_t compared;  // with how many of the kept boxes

  bool operator<(const Candidate& other) const {
    return score < other.score || (score == other.score && index > other.index);
  }
};

float Area(const Box& box) { return (box.bottom - box.top) * (box.right - box.left); }

float Overlap(const Box& a, const Box& b) {
  const float height = std::min(a.bottom, b.bottom) - std::max(a.top, b.top);
  const float width = std::min(a.right, b.right) - std::max(a.left, b.left);
  const float shared = std::max(height, 0.0f) * std::max(width, 0.0f);
  return shared > 0 ? shared / (Area(a) + Area(b) - shared) : 0;
}

}  // namespace

std::span<const Detection> Suppress(const BoxSource& boxes, std::span<const float> scores, const Suppression& rule,
                                    std::byte* scratch) {
  auto* const kept = reinterpret_cast<Detection*>(scratch);
  auto* const heap = reinterpret_cast<Candidate*>(kept + scores.size());
  Candidate* heap_end = heap;
  for (size_t i = 0; i < scores.size(); ++i) {
    *heap_end = {scores[i], static_cast<int32_t>(i), 0};
    heap_end += scores[i] > rule.score_threshold;
  }
  std::make_heap(heap, heap_end);

  int count = 0;
  while (count < rule.limit && heap_end != heap) {
    std::pop_heap(heap, heap_end);
    const Candidate best = *--heap_end;
    const Box box = boxes.At(best.index);
    float score = best.score;
    bool alive = true;
    for (int other = count - 1; alive && other >= best.compared; --other) {
      const float overlap = Overlap(box, kept[other].box);
      if (rule.decay > 0) score *= std::exp(-rule.decay * overlap * overlap);
      alive = !(overlap >= rule.overlap_threshold) && score > rule.score_threshold;
    }
    if (alive && score == best.score) {
      kept[count++] = {box, score, best.index};
    } else if (alive) {
      *heap_end++ = {score, best.index, count};
      std::push_heap(heap, heap_end);
    }
  }
  return {kept, static_cast<size_t>(count)};
}

void RowMaxima(const float* scores, size_t rows, size_t stride, size_t length, float* maxima) {
  for (size_t row = 0; row < rows; ++row, scores += stride) {
    int32_t key = INT32_MIN;
    for (size_t i = 0; i < length; ++i) key = std::max(key, OrderKey(scores[i]));
    maxima[row] = std::bit_cast<float>(key ^ (key >> 31 & INT32_MAX));
  }
}

void RowMaxima(const uint8_t* scores, size_t rows, size_t stride, size_t length, float* maxima) {
  for (size_t row = 0; row < rows; ++row, scores += stride) {
    uint8_t greatest = 0;
    for (size_t i = 0; i < length; ++i) greatest = scores[i] > greatest ? scores[i] : greatest;
    maxima[row] = greatest;
  }
}

}  // namespace tailor::kernels
