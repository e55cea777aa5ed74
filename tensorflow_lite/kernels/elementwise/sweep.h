// The loop that vector kernels over contiguous elements share.
#pragma once

#include "tensorflow_lite/kernels/simd.h"

namespace tailor::kernels::TAILOR_ISA {

#define TAILOR_LAMBDA __attribute__((always_inline))

template <class T>
static HWY_INLINE Vec<T> LoadAt(const void* elements, size_t index) {
  return hn::LoadU(kTag<T>, static_cast<const T*>(elements) + index);
}

// Without masked stores this takes a ladder of branches, too long to repeat in every kernel.
#if HWY_TARGET <= HWY_AVX3
static HWY_INLINE
#else
[[maybe_unused]] static HWY_NOINLINE
#endif
    void StoreFirstBytes(Vec<uint8_t> bytes, void* target, size_t count) {
  hn::StoreN(bytes, kTag<uint8_t>, static_cast<uint8_t*>(target), count);
}

template <class V>
static HWY_INLINE void StoreFirst(V vector, hn::TFromV<V>* target, size_t count) {
  const hn::Repartition<uint8_t, hn::DFromV<V>> bytes;
  StoreFirstBytes(hn::ResizeBitCast(kTag<uint8_t>, hn::BitCast(bytes, vector)), target, count * sizeof(*target));
}

// Stores compute(i), the vector for elements i and up, until exactly `count` (at least 1) are written.
template <size_t kUnroll = 1, class Compute>
static HWY_INLINE void Sweep(size_t count, void* out, Compute compute) {
  using D = hn::DFromV<decltype(compute(size_t{0}))>;
  constexpr size_t kStep = hn::MaxLanes(D());
  auto* target = static_cast<hn::TFromD<D>*>(out);
  size_t i = 0;
  if constexpr (kUnroll > 1) {
    TAILOR_NO_UNROLL
    for (; i + kUnroll * kStep < count; i += kUnroll * kStep) {
      TAILOR_UNROLL
      for (size_t k = 0; k < kUnroll; ++k) hn::StoreU(compute(i + k * kStep), D(), target + i + k * kStep);
    }
  }
  TAILOR_NO_UNROLL
  for (; true; i += kStep) {  // gcc takes the pragma only on a loop with a condition
    const auto vector = compute(i);
    if (HWY_UNLIKELY(i + kStep >= count)) {
      return i + kStep == count ? hn::StoreU(vector, D(), target + i) : StoreFirst(vector, target + i, count - i);
    }
    hn::StoreU(vector, D(), target + i);
  }
}

}  // namespace tailor::kernels::TAILOR_ISA
