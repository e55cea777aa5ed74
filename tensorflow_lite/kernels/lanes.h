// Moves elements between memory and vectors of wider lanes.
#pragma once

#include "tensorflow_lite/kernels/simd.h"

namespace tailor::kernels::TAILOR_ISA {

// One vector of Wide from narrower or equal elements.
template <class Wide, class T>
static HWY_INLINE Vec<Wide> LoadWidened(const T* source) {
  const auto narrow = hn::LoadU(hn::Rebind<T, hn::ScalableTag<Wide>>(), source);
  if constexpr (sizeof(T) == sizeof(Wide)) {
    return narrow;
  } else {
    return hn::PromoteTo(kTag<Wide>, narrow);
  }
}

// Stores every lane that lies before `end`, narrowing with saturation. Where short runs such as pixels are written in
// order, the lanes that spill into the next one do no harm, and only the last few stores are partial.
template <class T, class V>
static HWY_INLINE void StoreBefore(V value, T* target, const T* end) {
  const hn::Rebind<T, hn::DFromV<V>> tag;
  hn::Vec<decltype(tag)> narrow;
  if constexpr (sizeof(T) == sizeof(hn::TFromV<V>)) {
    narrow = value;
  } else {
    narrow = hn::DemoteTo(tag, value);
  }
  const size_t room = end - target;
  if (HWY_LIKELY(room >= hn::Lanes(tag))) {
    hn::StoreU(narrow, tag, target);
  } else if constexpr (HWY_ARCH_X86 && HWY_TARGET <= HWY_AVX3) {
    hn::StoreN(narrow, tag, target, room);
  } else {
    T lanes[hn::MaxLanes(tag)];
    hn::StoreU(narrow, tag, lanes);
    __builtin_memcpy(target, lanes, room * sizeof(T));
  }
}

}  // namespace tailor::kernels::TAILOR_ISA
