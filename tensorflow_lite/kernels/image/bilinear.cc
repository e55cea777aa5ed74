#include "tensorflow_lite/kernels/image/bilinear.h"

#include "tensorflow_lite/kernels/lanes.h"
#include "tensorflow_lite/kernels/vector_math.h"

namespace tailor::kernels::TAILOR_ISA {
namespace {

// A blend goes Across two pixels into vectors of Lane, and then Down between two such lines.
struct FloatBlend {
  using Stored = float;
  using Lane = float;
  static HWY_INLINE Floats Weight(float weight) { return hn::Set(kFloat, weight); }
  static HWY_INLINE Floats Down(Floats a, Floats b, Floats weight) { return hn::MulAdd(hn::Sub(b, a), weight, a); }
  static HWY_INLINE Floats Across(const float* a, const float* b, Floats weight) {
    return Down(hn::LoadU(kFloat, a), hn::LoadU(kFloat, b), weight);
  }
};

// Halves round up, as in LiteRT: the lines are lifted above zero and by a half, so that truncation does it.
template <class T>
struct ByteBlend : FloatBlend {
  using Stored = T;
  static constexpr int kLift = hwy::IsSigned<T>() ? 128 : 0;
  static HWY_INLINE Floats Mix(Floats a, Floats b, Floats weight) { return hn::Add(hn::Mul(hn::Sub(b, a), weight), a); }
  static HWY_INLINE Floats Read(const T* source) { return hn::ConvertTo(kFloat, LoadWidened<int32_t>(source)); }
  static HWY_INLINE Floats Across(const T* a, const T* b, Floats weight) {
    return hn::Add(Mix(Read(a), Read(b), weight), hn::Set(kFloat, kLift + 0.5f));
  }
  static HWY_INLINE Ints Down(Floats a, Floats b, Floats weight) {
    return hn::Sub(hn::ConvertInRangeTo(kInt, Mix(a, b, weight)), hn::Set(kInt, kLift));
  }
};

// Exact with ten-bit weights, and halves round away from zero.
struct Int16Blend {
  using Stored = int16_t;
  using Lane = int32_t;
  static HWY_INLINE Ints Weight(float weight) { return hn::Set(kInt, static_cast<int32_t>(weight * 1024)); }
  static HWY_INLINE Ints Across(const int16_t* a, const int16_t* b, Ints weight) {
    const Ints first = LoadWidened<int32_t>(a);
    return hn::MulAdd(hn::Sub(LoadWidened<int32_t>(b), first), weight, hn::ShiftLeft<10>(first));
  }
  // The sum has 36 bits, so its lowest ten are kept apart.
  static HWY_INLINE Ints Down(Ints a, Ints b, Ints weight) {
    const Ints gap = hn::Sub(b, a);
    const Ints upper = hn::MulAdd(hn::ShiftRight<10>(gap), weight, a);
    const Ints lower = hn::Mul(hn::And(gap, hn::Set(kInt, 1023)), weight);
    const Ints negative = hn::BroadcastSignBit(hn::Add(upper, hn::ShiftRight<10>(lower)));
    return hn::ShiftRight<10>(
        hn::Add(hn::Add(upper, hn::ShiftRight<10>(hn::Add(lower, negative))), hn::Set(kInt, 512)));
  }
};

template <class Blend, class T, class Lane>
HWY_NOINLINE void Stretch(const BilinearArgs& args, const T* row, Lane* line) {
  const size_t channels = args.channels;
  const BilinearTap* const end = args.columns + args.output_width;
  TAILOR_NO_UNROLL for (const BilinearTap* tap = args.columns; tap != end; ++tap, line += channels) {
    const T *first = row + tap->first * channels, *second = row + tap->second * channels;
    const auto weight = Blend::Weight(tap->weight);
    TAILOR_NO_UNROLL for (size_t c = 0; c < channels; c += kLanes) {
      hn::StoreU(Blend::Across(first + c, second + c, weight), kTag<Lane>, line + c);
    }
  }
}

// Each input row is stretched once, so that enlarging costs little more than writing the output.
template <class Blend>
void Resize(const BilinearArgs& args, int64_t begin, int64_t end, void* scratch) {
  using T = typename Blend::Stored;
  using Lane = typename Blend::Lane;
  const size_t input_row = size_t{1} * args.input_width * args.channels;
  const size_t output_row = size_t{1} * args.output_width * args.channels;
  const T* const input = static_cast<const T*>(args.input);
  T* output = static_cast<T*>(args.output) + begin * output_row;
  const T* const output_end = output + (end - begin) * output_row;
  const Floats low = Splat(args.clamp.min), high = Splat(args.clamp.max);

  // Neighbouring rows differ in parity, so each has its own line.
  Lane* const lines[2] = {static_cast<Lane*>(scratch),
                          static_cast<Lane*>(scratch) + RoundUp(output_row, kLanes) + kLanes};
  int64_t held[2] = {-1, -1};
  const auto line_for = [&](int64_t source) {
    if (held[source & 1] != source) Stretch<Blend>(args, input + source * input_row, lines[source & 1]);
    held[source & 1] = source;
    return lines[source & 1];
  };

  for (int64_t row = begin; row < end; ++row, output += output_row) {
    const BilinearTap& tap = args.rows[row % args.output_height];
    const int64_t top = row / args.output_height * args.input_height;
    const Lane *above = line_for(top + tap.first), *below = line_for(top + tap.second);
    const auto weight = Blend::Weight(tap.weight);
    TAILOR_NO_UNROLL for (size_t i = 0; i < output_row; i += kLanes) {
      auto value = Blend::Down(hn::Load(kTag<Lane>, above + i), hn::Load(kTag<Lane>, below + i), weight);
      if constexpr (hwy::IsFloat<T>()) value = AtMost(AtLeast(value, low), high);
      StoreBefore(value, output + i, output_end);
    }
  }
}

}  // namespace

TAILOR_DEFINE_KERNELS(BilinearFloat) = {Resize<FloatBlend>};
TAILOR_DEFINE_KERNELS(BilinearInt8) = {Resize<ByteBlend<int8_t>>};
TAILOR_DEFINE_KERNELS(BilinearUInt8) = {Resize<ByteBlend<uint8_t>>};
TAILOR_DEFINE_KERNELS(BilinearInt16) = {Resize<Int16Blend>};

}  // namespace tailor::kernels::TAILOR_ISA
