#include "tensorflow_lite/kernels/image/pool.h"

#include "tensorflow_lite/kernels/intrinsics.h"
#include "tensorflow_lite/kernels/lanes.h"

namespace tailor::kernels::TAILOR_ISA {
namespace {

template <class V>
HWY_INLINE V Clamped(V value, V low, V high) {
  if constexpr (hwy::IsSame<V, Floats>()) {
    return Bounded(value, low, high);
  } else {
    return hn::Min(high, hn::Max(low, value));
  }
}

// A reduction reads Stored elements into vectors of Lane, combines them, and finishes a window of `count` of them.
template <class T>
struct Maximum {
  using Stored = T;
  using Lane = T;
  static HWY_INLINE Vec<T> Read(const T* source) { return hn::LoadU(kTag<T>, source); }
  static HWY_INLINE Vec<T> Combine(Vec<T> a, Vec<T> b) { return hn::Max(a, b); }
  static HWY_INLINE Vec<T> Repeated(int element, int count) { return hn::Set(kTag<T>, static_cast<T>(element)); }
  static HWY_INLINE Vec<T> Finish(Vec<T> maximum, int count) { return maximum; }
};

template <class T, class Sum>
struct Total {
  using Stored = T;
  using Lane = Sum;
  static HWY_INLINE Vec<Sum> Read(const T* source) { return LoadWidened<Sum>(source); }
  static HWY_INLINE Vec<Sum> Combine(Vec<Sum> a, Vec<Sum> b) { return hn::Add(a, b); }
  static HWY_INLINE Vec<Sum> Repeated(int element, int count) {
    return hn::Set(kTag<Sum>, static_cast<Sum>(int64_t{element} * count));
  }
};

template <class T>
struct FloatMean : Total<T, float> {
  static HWY_INLINE Floats Finish(Floats sum, int count) { return hn::Mul(sum, hn::Set(kFloat, 1.0f / count)); }
};

struct RootMeanSquare : Total<float, float> {
  static HWY_INLINE Floats Read(const float* source) { return hn::Mul(Total::Read(source), Total::Read(source)); }
  static HWY_INLINE Floats Finish(Floats sum, int count) { return hn::Sqrt(FloatMean<float>::Finish(sum, count)); }
};

// Halves round away from zero, as in LiteRT. A float quotient is within one of the truth, and its remainder mends it.
template <class T>
struct IntegerMean : Total<T, int32_t> {
  static HWY_INLINE Ints Finish(Ints sum, int count) {
    const Ints divisor = hn::Set(kInt, count);
    const Ints dividend = hn::Add(hn::Abs(sum), hn::Set(kInt, count / 2));
    const Ints nearest = RoundToInt(FloatMean<float>::Finish(hn::ConvertTo(kFloat, dividend), count));
    const Ints quotient = hn::Add(nearest, hn::BroadcastSignBit(hn::Sub(dividend, hn::Mul(nearest, divisor))));
    return hn::IfNegativeThenElse(sum, hn::Neg(quotient), quotient);
  }
};

// The part of a window that lies inside the input.
struct Span {
  int first, count;
};

HWY_INLINE Span Clip(const WindowAxis& axis, int64_t position, int length) {
  const int64_t start = position * axis.stride - axis.padding;
  const int64_t first = Most(start, 0);
  return {static_cast<int>(first), static_cast<int>(Least(start + axis.size, length) - first)};
}

// Reduces `rows` rows of `length` elements to one.
template <class Reduction, class T, class Lane>
HWY_INLINE void ReduceRows(const T* source, int rows, size_t length, Lane* target) {
  constexpr size_t kStep = hn::MaxLanes(kTag<Lane>);
  size_t i = 0;
  for (; i + 4 * kStep <= length; i += 4 * kStep) {
    Vec<Lane> parts[4];
    const T* row = source + i;
    TAILOR_UNROLL for (int part = 0; part < 4; ++part) parts[part] = Reduction::Read(row + part * kStep);
    TAILOR_NO_UNROLL for (int y = 1; y < rows; ++y) {
      row += length;
      TAILOR_UNROLL for (int part = 0; part < 4; ++part) {
        parts[part] = Reduction::Combine(parts[part], Reduction::Read(row + part * kStep));
      }
    }
    TAILOR_UNROLL for (int part = 0; part < 4; ++part) hn::Store(parts[part], kTag<Lane>, target + i + part * kStep);
  }
  TAILOR_NO_UNROLL for (; i < length; i += kStep) {
    Vec<Lane> part = Reduction::Read(source + i);
    TAILOR_NO_UNROLL for (int y = 1; y < rows; ++y) {
      part = Reduction::Combine(part, Reduction::Read(source + y * length + i));
    }
    hn::Store(part, kTag<Lane>, target + i);
  }
}

// Down the window's rows first, which fills whole vectors however few the channels are, and then along the result.
// So a window costs its height plus its width, not their product.
template <class Reduction>
void Pool(const PoolArgs& shared, int64_t begin, int64_t end, void* scratch) {
  using T = typename Reduction::Stored;
  using Lane = typename Reduction::Lane;
  const PoolArgs args = shared;  // a copy, which stores cannot alias
  const auto tag = kTag<Lane>;
  const size_t channels = args.channels, input_row = args.input_width * channels;
  const Vec<Lane> low = hn::Set(tag, static_cast<Lane>(args.clamp.min));
  const Vec<Lane> high = hn::Set(tag, static_cast<Lane>(args.clamp.max));
  Lane* const columns = static_cast<Lane*>(scratch);
  T* output = static_cast<T*>(args.output) + begin * args.output_width * channels;
  const T* const output_end = output + (end - begin) * args.output_width * channels;

  for (int64_t row = begin; row < end; ++row) {
    const Span ys = Clip(args.window.y, row % args.output_height, args.input_height);
    const T* input = static_cast<const T*>(args.input);
    ReduceRows<Reduction>(input + (row / args.output_height * args.input_height + ys.first) * input_row, ys.count,
                          input_row, columns);
    TAILOR_NO_UNROLL for (int x = 0; x < args.output_width; ++x, output += channels) {
      const Span xs = Clip(args.window.x, x, args.input_width);
      const int inside = ys.count * xs.count;
      const int padding = args.counts_padding ? args.window.y.size * args.window.x.size - inside : 0;
      TAILOR_NO_UNROLL for (size_t c = 0; c < channels; c += hn::Lanes(tag)) {
        const Lane* column = columns + xs.first * channels + c;
        Vec<Lane> value = hn::LoadU(tag, column);
        TAILOR_NO_UNROLL for (int tap = 1; tap < xs.count; ++tap) {
          value = Reduction::Combine(value, hn::LoadU(tag, column += channels));
        }
        if (padding) value = Reduction::Combine(value, Reduction::Repeated(args.zero_point, padding));
        StoreBefore(Clamped(Reduction::Finish(value, inside + padding), low, high), output + c, output_end);
      }
    }
  }
}

HWY_INLINE int64_t NearestInside(const WindowAxis& axis, int64_t position, int tap, int length) {
  return Least(Most(position * axis.stride - axis.padding + tap, 0), length - 1);
}

void PoolWithPositions(const PoolArgs& shared, int64_t begin, int64_t end, void*) {
  const PoolArgs args = shared;
  const auto tag = kTag<uint32_t>;
  const size_t channels = args.channels, input_row = args.input_width * channels;
  float* const output = static_cast<float*>(args.output);
  size_t pixel = begin * args.output_width * channels;
  const size_t last = end * args.output_width * channels;

  for (int64_t row = begin; row < end; ++row) {
    const int64_t y = row % args.output_height;
    const float* image =
        static_cast<const float*>(args.input) + row / args.output_height * args.input_height * input_row;
    for (int x = 0; x < args.output_width; ++x, pixel += channels) {
      TAILOR_NO_UNROLL for (size_t c = 0; c < channels; c += kLanes) {
        Floats best = hn::Set(kFloat, -__builtin_inff());
        auto best_position = hn::Zero(tag), position = hn::Zero(tag);
        TAILOR_NO_UNROLL for (int dx = 0; dx < args.window.x.size; ++dx) {
          const float* column = image + NearestInside(args.window.x, x, dx, args.input_width) * channels + c;
          TAILOR_NO_UNROLL for (int dy = 0; dy < args.window.y.size; ++dy) {
            const Floats value =
                hn::LoadU(kFloat, column + NearestInside(args.window.y, y, dy, args.input_height) * input_row);
            best_position = hn::IfThenElse(hn::RebindMask(tag, hn::Gt(value, best)), position, best_position);
            best = hn::Max(value, best);
            position = hn::Add(position, hn::Set(tag, 1));
          }
        }
        StoreBefore(best, output + pixel + c, output + last);
        StoreBefore(best_position, args.positions + pixel + c, args.positions + last);
      }
    }
  }
}

void Unpool(const PoolArgs& shared, int64_t begin, int64_t end, void*) {
  const PoolArgs args = shared;
  const auto tag = kTag<uint32_t>;
  const size_t channels = args.channels, input_row = args.input_width * channels;
  const uint32_t height = args.window.y.size, width = args.window.x.size;
  const float* const values = static_cast<const float*>(args.output);
  float* target = static_cast<float*>(const_cast<void*>(args.input)) + begin * height * input_row;
  const float* const target_end = target + (end - begin) * height * input_row;

  for (int64_t row = begin; row < end; ++row) {
    for (uint32_t dy = 0; dy < height; ++dy) {
      size_t pixel = row * args.output_width * channels;
      for (int x = 0; x < args.output_width; ++x, pixel += channels) {
        TAILOR_NO_UNROLL for (uint32_t dx = 0; dx < width; ++dx, target += channels) {
          TAILOR_NO_UNROLL for (size_t c = 0; c < channels; c += kLanes) {
            const auto here = hn::Eq(hn::LoadU(tag, args.positions + pixel + c), hn::Set(tag, dx * height + dy));
            const Floats value = hn::LoadU(kFloat, values + pixel + c);
            StoreBefore(hn::IfThenElseZero(hn::RebindMask(kFloat, here), value), target + c, target_end);
          }
        }
      }
    }
  }
}

}  // namespace

TAILOR_DEFINE_KERNELS(AveragePoolFloat) = {Pool<FloatMean<float>>};
TAILOR_DEFINE_KERNELS(AveragePoolHalf) = {Pool<FloatMean<hwy::float16_t>>};
TAILOR_DEFINE_KERNELS(AveragePoolInt8) = {Pool<IntegerMean<int8_t>>};
TAILOR_DEFINE_KERNELS(AveragePoolUInt8) = {Pool<IntegerMean<uint8_t>>};
TAILOR_DEFINE_KERNELS(AveragePoolInt16) = {Pool<IntegerMean<int16_t>>};
TAILOR_DEFINE_KERNELS(MaxPoolFloat) = {Pool<Maximum<float>>};
TAILOR_DEFINE_KERNELS(MaxPoolInt8) = {Pool<Maximum<int8_t>>};
TAILOR_DEFINE_KERNELS(MaxPoolUInt8) = {Pool<Maximum<uint8_t>>};
TAILOR_DEFINE_KERNELS(MaxPoolInt16) = {Pool<Maximum<int16_t>>};
TAILOR_DEFINE_KERNELS(L2Pool) = {Pool<RootMeanSquare>};
TAILOR_DEFINE_KERNELS(ArgMaxPool) = {PoolWithPositions};
TAILOR_DEFINE_KERNELS(MaxUnpool) = {Unpool};

}  // namespace tailor::kernels::TAILOR_ISA
