#include "tensorflow_lite/kernels/winograd.h"

#include "tensorflow_lite/kernels/intrinsics.h"

namespace tailor::kernels::TAILOR_ISA {
namespace {

HWY_INLINE Floats Times(float factor, Floats value) { return hn::Mul(hn::Set(kFloat, factor), value); }
HWY_INLINE Floats AddTimes(Floats sum, float factor, Floats value) {
  return hn::MulAdd(hn::Set(kFloat, factor), value, sum);
}

struct Copy {
  static constexpr int kTaps = 1, kPoints = 1, kTile = 1;
  static HWY_INLINE void Weights(const Floats* from, Floats* to) { to[0] = from[0]; }
  static constexpr auto Inputs = Weights, Results = Weights;
};

// At 0, 1, -1 and infinity.
struct TileOfTwo {
  static constexpr int kTaps = 3, kPoints = 4, kTile = 2;

  static HWY_INLINE void Weights(const Floats* from, Floats* to) {
    const Floats even = Times(0.5f, hn::Add(from[0], from[2]));
    to[0] = from[0];
    to[1] = AddTimes(even, 0.5f, from[1]);
    to[2] = AddTimes(even, -0.5f, from[1]);
    to[3] = from[2];
  }
  static HWY_INLINE void Inputs(const Floats* from, Floats* to) {
    to[0] = hn::Sub(from[0], from[2]);
    to[1] = hn::Add(from[2], from[1]);
    to[2] = hn::Sub(from[2], from[1]);
    to[3] = hn::Sub(from[3], from[1]);
  }
  static HWY_INLINE void Results(const Floats* from, Floats* to) {
    to[0] = hn::Add(from[0], hn::Add(from[1], from[2]));
    to[1] = hn::Add(from[3], hn::Sub(from[1], from[2]));
  }
};

// At 0, ±a, ±b and infinity, with b = 1 / a = √2. These lose less precision than the usual ±1 and ±2.
struct TileOfFour {
  static constexpr int kTaps = 3, kPoints = 6, kTile = 4;
  static constexpr float kA = 0.70710678119f, kB = 2 * kA;

  static HWY_INLINE void Weights(const Floats* from, Floats* to) {
    // Each is divided by the product of its point's distances to the others.
    const Floats even_a = Times(-1 / 1.5f, AddTimes(from[0], 0.5f, from[2]));
    const Floats even_b = Times(1 / 6.0f, AddTimes(from[0], 2, from[2]));
    to[0] = from[0];
    to[1] = AddTimes(even_a, -kA / 1.5f, from[1]);
    to[2] = AddTimes(even_a, kA / 1.5f, from[1]);
    to[3] = AddTimes(even_b, kB / 6, from[1]);
    to[4] = AddTimes(even_b, -kB / 6, from[1]);
    to[5] = from[2];
  }
  static HWY_INLINE void Inputs(const Floats* from, Floats* to) {
    const Floats even_a = AddTimes(from[4], -2, from[2]), odd_a = AddTimes(from[3], -2, from[1]);
    const Floats even_b = AddTimes(from[4], -0.5f, from[2]), odd_b = AddTimes(from[3], -0.5f, from[1]);
    to[0] = AddTimes(hn::Add(from[0], from[4]), -2.5f, from[2]);
    to[1] = AddTimes(even_a, kA, odd_a);
    to[2] = AddTimes(even_a, -kA, odd_a);
    to[3] = AddTimes(even_b, kB, odd_b);
    to[4] = AddTimes(even_b, -kB, odd_b);
    to[5] = AddTimes(hn::Add(from[1], from[5]), -2.5f, from[3]);
  }
  static HWY_INLINE void Results(const Floats* from, Floats* to) {
    const Floats even_a = hn::Add(from[1], from[2]), odd_a = hn::Sub(from[1], from[2]);
    const Floats even_b = hn::Add(from[3], from[4]), odd_b = hn::Sub(from[3], from[4]);
    to[0] = hn::Add(from[0], hn::Add(even_a, even_b));
    to[1] = AddTimes(Times(kA, odd_a), kB, odd_b);
    to[2] = AddTimes(Times(0.5f, even_a), 2, even_b);
    to[3] = AddTimes(AddTimes(from[5], kA / 2, odd_a), 2 * kB, odd_b);
  }
};

template <int kSources, int kTargets, void (*kCombine)(const Floats*, Floats*), bool kFinish = false>
void Pass(const WinogradPass& arguments) {
  const WinogradPass pass = arguments;
  const Floats low = hn::Set(kFloat, pass.clamp.min), high = hn::Set(kFloat, pass.clamp.max);
  TAILOR_NO_UNROLL for (size_t run = 0; run < pass.runs; ++run) {
    TAILOR_NO_UNROLL for (size_t i = 0; i < pass.length; i += kLanes) {
      Floats from[kSources], to[kTargets];
      TAILOR_UNROLL for (int s = 0; s < kSources; ++s) {
        from[s] = hn::LoadU(kFloat, pass.sources[s] + run * pass.source_step + i);
      }
      kCombine(from, to);
      TAILOR_UNROLL for (int t = 0; t < kTargets; ++t) {
        if (!kFinish) continue;
        to[t] = Bounded(hn::Add(to[t], hn::LoadU(kFloat, pass.bias + i)), low, high);
      }
      const size_t at = run * pass.target_step + i;
      if (!kFinish || pass.length - i >= kLanes) {
        TAILOR_UNROLL for (int t = 0; t < kTargets; ++t) hn::StoreU(to[t], kFloat, pass.targets[t] + at);
      } else {
        TAILOR_UNROLL for (int t = 0; t < kTargets; ++t) {
          StoreUpTo(to[t], pass.length - i, reinterpret_cast<std::byte*>(pass.targets[t] + at));
        }
      }
    }
  }
}

template <class T>
constexpr WinogradKernels::Transform kTransform = {
    Pass<T::kTaps, T::kPoints, T::Weights>, Pass<T::kPoints, T::kPoints, T::Inputs>,
    Pass<T::kPoints, T::kTile, T::Results>, Pass<T::kPoints, T::kTile, T::Results, true>};

}  // namespace

TAILOR_DEFINE_KERNELS(WinogradKernels) = {{kTransform<Copy>, kTransform<TileOfTwo>, kTransform<TileOfFour>}};

}  // namespace tailor::kernels::TAILOR_ISA
