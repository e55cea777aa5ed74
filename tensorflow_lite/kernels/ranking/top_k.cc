#include "tensorflow_lite/kernels/ranking/top_k.h"

#include <algorithm>
#include <numeric>
#include <type_traits>

#include "tensorflow_lite/core/arithmetic.h"
#include "tensorflow_lite/kernels/ranking/order_key.h"

namespace tailor::kernels {
namespace {

// Up to here, comparing every pair on vectors beats a sort that mispredicts its branches.
constexpr int kMostPairwise = 400;

template <class Key>
__attribute__((noinline)) int CountAbove(const Key* keys, int count, Key bound) {
  int above = 0;
  for (int i = 0; i < count; ++i) above += keys[i] > bound;
  return above;
}

// A key that at least k keys reach, and few more: the k-th greatest of the maxima of 2k groups.
template <class Key>
Key Threshold(const Key* keys, int count, int k, Key* __restrict maxima) {
  const int groups = static_cast<int>(Least(RoundUp(int64_t{2} * k, 32), count));
  std::copy_n(keys, groups, maxima);
  for (int64_t start = groups; start < count; start += groups) {
    const int length = static_cast<int>(Least(groups, count - start));
    for (int i = 0; i < length; ++i) maxima[i] = keys[start + i] > maxima[i] ? keys[start + i] : maxima[i];
  }
  Key low = maxima[0], high = low;
  for (int i = 0; i < groups; ++i) {
    low = maxima[i] < low ? maxima[i] : low;
    high = maxima[i] > high ? maxima[i] : high;
  }
  while (low < high) {
    const Key middle = std::midpoint(low, high);
    const int above = CountAbove(maxima, groups, middle);
    if (above == k) return middle + 1;
    (above > k ? low : high) = middle + (above > k);
  }
  return low;
}

template <class Key>
__attribute__((noinline)) const int32_t* TopKeys(Key* keys, int count, int k) {
  Key* const spare = keys + count;
  auto* const candidates = reinterpret_cast<int32_t*>(spare + count);
  int32_t* const order = candidates + count;
  const Key threshold = Threshold(keys, count, k, spare);
  int found = 0;
  for (int i = 0; i < count; ++i) {
    candidates[found] = i;
    found += keys[i] >= threshold;
  }
  if (found > kMostPairwise) {
    std::partial_sort(candidates, candidates + k, candidates + found,
                      [keys](int32_t a, int32_t b) { return keys[a] > keys[b] || (keys[a] == keys[b] && a < b); });
    return candidates;
  }
  for (int i = 0; i < found; ++i) {
    spare[i] = keys[candidates[i]];
    order[i] = -1;
  }
  for (int i = 0; i < found; ++i) {
    int place = CountAbove(spare, found, spare[i]);
    while (order[place] >= 0) ++place;
    order[place] = candidates[i];
  }
  return order;
}

}  // namespace

template <class T>
const int32_t* TopK(const T* values, int count, int k, std::byte* scratch) {
  auto* keys = reinterpret_cast<decltype(OrderKey(T()))*>(scratch);
  for (int i = 0; i < count; ++i) keys[i] = OrderKey(values[i]);
  return TopKeys(keys, count, k);
}

template const int32_t* TopK(const float*, int, int, std::byte*);
template const int32_t* TopK(const uint8_t*, int, int, std::byte*);
template const int32_t* TopK(const int8_t*, int, int, std::byte*);
template const int32_t* TopK(const int16_t*, int, int, std::byte*);
template const int32_t* TopK(const int32_t*, int, int, std::byte*);
template const int32_t* TopK(const int64_t*, int, int, std::byte*);

}  // namespace tailor::kernels
