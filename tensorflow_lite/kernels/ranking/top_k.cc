#include "tensorflow_lite/kernels/ranking/top_k.h"

#include <algorithm>
#include <numeric>
#include <type_traits>

#include "tensorflow_lite/kernels/ranking/keys.h"

namespace tailor::kernels {
namespace {

// Up to here, comparing every pair on vectors beats a sort that mispredicts its branches.
constexpr int kMostPairwise = 600;

template <class Key>
const int32_t* SortBest(const Key* keys, int32_t* positions, int count, int k) {
  std::partial_sort(positions, positions + k, positions + count,
                    [keys](int32_t a, int32_t b) { return keys[a] > keys[b] || (keys[a] == keys[b] && a < b); });
  return positions;
}

// `keys` is the first of four arrays.
__attribute__((noinline)) const int32_t* TopKeys(const KeyKernels& kernels, int32_t* keys, int count, int k) {
  const int64_t pitch = TopKScratchBytes(count) / 4 / sizeof(int32_t);
  int32_t *const spare = keys + pitch, *const candidates = spare + pitch, *const order = candidates + pitch;
  const int found = kernels.shortlist(keys, count, k, spare, candidates);
  if (found > kMostPairwise) return SortBest(keys, candidates, found, k);
  for (int i = 0; i < found; ++i) {
    spare[i] = keys[candidates[i]];
    order[i] = -1;
  }
  int32_t* const places = keys;
  kernels.count_greater(spare, found, places);
  for (int i = 0; i < found; ++i) {
    int place = places[i];
    while (order[place] >= 0) ++place;
    order[place] = candidates[i];
  }
  return order;
}

}  // namespace

template <class T>
const int32_t* TopK(Isa isa, const T* values, int count, int k, std::byte* scratch) {
  const KeyKernels& kernels = Get<KeyKernels>(isa);
  auto* keys = reinterpret_cast<int32_t*>(scratch);
  if constexpr (std::is_same_v<T, int64_t>) {
    std::iota(keys, keys + count, 0);
    return SortBest(values, keys, count, k);
  } else if constexpr (std::is_same_v<T, float>) {
    kernels.from_floats(values, count, keys);
  } else {
    std::copy_n(values, count, keys);
  }
  return TopKeys(kernels, keys, count, k);
}

template const int32_t* TopK(Isa, const float*, int, int, std::byte*);
template const int32_t* TopK(Isa, const uint8_t*, int, int, std::byte*);
template const int32_t* TopK(Isa, const int8_t*, int, int, std::byte*);
template const int32_t* TopK(Isa, const int16_t*, int, int, std::byte*);
template const int32_t* TopK(Isa, const int32_t*, int, int, std::byte*);
template const int32_t* TopK(Isa, const int64_t*, int, int, std::byte*);

}  // namespace tailor::kernels
