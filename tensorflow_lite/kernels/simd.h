// The start of every kernel source: Highway for the instruction set being compiled, and the one rounding rule.
// Keep kernel code in an unnamed namespace and call no standard templates: a copy compiled for a wide instruction set
// could be the one that the linker keeps.
#pragma once

#include <cstddef>
#include <cstdint>

#include "hwy/highway.h"
#include "tensorflow_lite/core/arithmetic.h"
#include "tensorflow_lite/kernels/isa.h"

namespace tailor::kernels::TAILOR_ISA {

namespace hn = hwy::HWY_NAMESPACE;

template <class T>
using Vec = hn::Vec<hn::ScalableTag<T>>;
template <class T>
inline constexpr hn::ScalableTag<T> kTag;

using Floats = Vec<float>;
using Ints = Vec<int32_t>;
inline constexpr hn::ScalableTag<float> kFloat;
inline constexpr hn::ScalableTag<int32_t> kInt;
inline constexpr size_t kLanes = hn::MaxLanes(kFloat);  // 32-bit lanes; every supported vector has a fixed size

#if defined(__clang__)
#define TAILOR_UNROLL _Pragma("clang loop unroll(full)")
#define TAILOR_NO_UNROLL _Pragma("clang loop unroll(disable) vectorize(disable)")
#else
#define TAILOR_UNROLL _Pragma("GCC unroll 32")
#define TAILOR_NO_UNROLL _Pragma("GCC unroll 1")
#endif

// Rounds to the nearest integer, ties to even, for magnitudes below 2^22: adding 1.5 * 2^23 leaves the result in the
// low bits. Plain float addition, so every processor agrees.
static HWY_INLINE Ints RoundToInt(Floats value) {
  const Floats magic = hn::Set(kFloat, 12582912.0f);
  return hn::Sub(hn::BitCast(kInt, hn::Add(value, magic)), hn::BitCast(kInt, magic));
}

// Turns real results, measured in steps of the output's scale, into stored integers. Integer kernels must reach this
// with Mul and Add alone: MulAdd rounds differently on processors that lack it.
struct Quantizer {
  HWY_INLINE Quantizer(int32_t zero_point, int32_t min, int32_t max)
      : low(hn::Set(kFloat, static_cast<float>(min - zero_point))),
        high(hn::Set(kFloat, static_cast<float>(max - zero_point))),
        zero(hn::Set(kInt, zero_point)) {}

  HWY_INLINE Ints operator()(Floats steps) const {
    return hn::Add(RoundToInt(hn::Min(hn::Max(steps, low), high)), zero);
  }

  Floats low, high;
  Ints zero;
};

}  // namespace tailor::kernels::TAILOR_ISA
