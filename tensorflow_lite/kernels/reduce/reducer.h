// Vector reductions, written once for every element type and way of combining.
#pragma once

#include "tensorflow_lite/kernels/elementwise/sweep.h"
#include "tensorflow_lite/kernels/lanes.h"
#include "tensorflow_lite/kernels/reduce/reduce.h"

namespace tailor::kernels::TAILOR_ISA {
namespace {

struct Sum {
  template <class T>
  static HWY_INLINE T Identity() {
    return 0;
  }
  static HWY_INLINE auto Combine(auto a, auto b) { return hn::Add(a, b); }
  static HWY_INLINE auto OfLanes(auto tag, auto vector) { return hn::ReduceSum(tag, vector); }
};

struct Largest {
  template <class T>
  static HWY_INLINE T Identity() {
    return hwy::NegativeInfOrLowestValue<T>();
  }
  static HWY_INLINE auto Combine(auto a, auto b) { return hn::Max(a, b); }
  static HWY_INLINE auto OfLanes(auto tag, auto vector) { return hn::ReduceMax(tag, vector); }
};

struct Smallest {
  template <class T>
  static HWY_INLINE T Identity() {
    return hwy::PositiveInfOrHighestValue<T>();
  }
  static HWY_INLINE auto Combine(auto a, auto b) { return hn::Min(a, b); }
  static HWY_INLINE auto OfLanes(auto tag, auto vector) { return hn::ReduceMin(tag, vector); }
};

// Combines elements of type In as Out, which may be wider.
template <class How, class In, class Out = In>
struct Reducer {
  static constexpr size_t kStep = hn::MaxLanes(kTag<Out>);

  static HWY_INLINE Vec<Out> Identity() { return hn::Set(kTag<Out>, How::template Identity<Out>()); }

  static HWY_INLINE Vec<Out> Load(const In* in) { return LoadWidened<Out>(in); }

  static HWY_INLINE Vec<Out> Finish(Vec<Out> combined, float scale) {
    if constexpr (hwy::IsFloat<Out>()) {
      return hn::Mul(combined, hn::Set(kTag<Out>, scale));
    } else {
      return combined;
    }
  }

  // Combines `count` vectors that lie `stride` apart, in four chains so that each need not wait for the last.
  static HWY_INLINE Vec<Out> Chains(const In* in, size_t count, size_t stride, Vec<Out> result) {
    if (count >= 8) {
      Vec<Out> others[3] = {Identity(), Identity(), Identity()};
      TAILOR_NO_UNROLL
      for (; count >= 4; count -= 4, in += 4 * stride) {
        result = How::Combine(result, Load(in));
        for (int k = 0; k < 3; ++k) others[k] = How::Combine(others[k], Load(in + (k + 1) * stride));
      }
      result = How::Combine(How::Combine(result, others[0]), How::Combine(others[1], others[2]));
    }
    TAILOR_NO_UNROLL
    for (; count; --count, in += stride) result = How::Combine(result, Load(in));
    return result;
  }

  static HWY_INLINE Out Row(const In* row, size_t length) {
    const size_t whole = length / kStep;
    const Vec<Out> tail = hn::IfThenElse(hn::FirstN(kTag<Out>, length % kStep), Load(row + whole * kStep), Identity());
    return How::OfLanes(kTag<Out>, Chains(row, whole, kStep, tail));
  }

  static void Rows(const void* source, size_t rows, size_t length, void* out, float scale) {
    const In* in = static_cast<const In*>(source);
    if (hwy::IsFloat<Out>() && length == 2) {
      return Sweep(rows, out, [&](size_t i) TAILOR_LAMBDA {
        const Vec<Out> low = Load(in + 2 * i), high = Load(in + 2 * i + kStep);
        return Finish(How::Combine(hn::ConcatEven(kTag<Out>, high, low), hn::ConcatOdd(kTag<Out>, high, low)), scale);
      });
    }
    TAILOR_NO_UNROLL
    for (size_t row = 0; row < rows; ++row) {
      static_cast<Out*>(out)[row] = hn::GetLane(Finish(hn::Set(kTag<Out>, Row(in + row * length, length)), scale));
    }
  }

  static void Columns(const void* source, size_t length, size_t stride, size_t width, void* out, float scale) {
    // A few rows at a time, so that memory is read nearly in order. `out` holds what has been combined so far.
    constexpr size_t kRows = 64;
    const In* in = static_cast<const In*>(source);
    TAILOR_NO_UNROLL
    for (size_t done = 0; done == 0 || done < length; done += kRows, in += kRows * stride) {
      const bool is_last = length - done <= kRows;
      Sweep(width, out, [&](size_t i) TAILOR_LAMBDA {
        Vec<Out> combined = Chains(in + i, is_last ? length - done : kRows, stride, Identity());
        if (done) combined = How::Combine(combined, LoadAt<Out>(out, i));
        return is_last ? Finish(combined, scale) : combined;
      });
    }
  }

  static constexpr Reduction kReduction = {Rows, Columns};
};

}  // namespace
}  // namespace tailor::kernels::TAILOR_ISA
