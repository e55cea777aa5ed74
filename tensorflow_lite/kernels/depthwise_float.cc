#include "tensorflow_lite/kernels/depthwise.h"
#include "tensorflow_lite/kernels/intrinsics.h"

namespace tailor::kernels::TAILOR_ISA {
namespace {

// Calls convolve(input offset, channel, sums) for each vector of the span, and stores kRows sums.
template <size_t kRows, class Convolve>
HWY_INLINE void ForEachVector(const FloatDepthwiseSpan& span, const Convolve& convolve) {
  const Floats low = hn::Set(kFloat, span.clamp.min), high = hn::Set(kFloat, span.clamp.max);
  const size_t channel_step = span.channels > kLanes ? kLanes : kLanes % span.channels;
  float* outputs[kRows];
  TAILOR_UNROLL for (size_t r = 0; r < kRows; ++r) outputs[r] = span.output_rows[r];
  for (size_t run = 0; run < span.runs; ++run) {
    const size_t input = span.input_offset + run * span.input_step, output = span.output_offset + run * span.length;
    TAILOR_NO_UNROLL for (size_t i = 0, channel = 0; i < span.length; i += kLanes) {
      Floats sums[kRows];
      TAILOR_UNROLL for (size_t r = 0; r < kRows; ++r) sums[r] = hn::LoadU(kFloat, span.bias + channel);
      convolve(input + i, channel, sums);
      TAILOR_UNROLL for (size_t r = 0; r < kRows; ++r) {
        StoreUpTo(Bounded(sums[r], low, high), span.length - i, reinterpret_cast<std::byte*>(outputs[r] + output + i));
      }
      channel += channel_step;
      if (channel >= span.channels) channel -= span.channels;
    }
  }
}

// Four vectors at a time, since one sum would wait for each addition.
void OneRow(const FloatDepthwiseSpan& arguments) {
  const FloatDepthwiseSpan span = arguments;
  const size_t channel_step = span.channels > kLanes ? kLanes : kLanes % span.channels;
  for (size_t run = 0, i = 0, channel = 0; run < span.runs;) {
    size_t inputs[4], outputs[4], channels[4], lengths[4];
    Floats sums[4];
    TAILOR_UNROLL for (int v = 0; v < 4; ++v) {
      const bool real = run < span.runs;
      inputs[v] = span.input_offset + (real ? run * span.input_step + i : 0);
      outputs[v] = span.output_offset + (real ? run * span.length + i : 0);
      channels[v] = real ? channel : 0;
      lengths[v] = real ? span.length - i : 0;
      sums[v] = hn::LoadU(kFloat, span.bias + channels[v]);
      channel += channel_step;
      if (channel >= span.channels) channel -= span.channels;
      if ((i += kLanes) >= span.length) ++run, i = channel = 0;
    }
    TAILOR_NO_UNROLL for (size_t y = 0; y < span.height; ++y) {
      const float *row = span.input_rows[y], *weights = span.weights + y * span.pitch;
      TAILOR_NO_UNROLL for (size_t tap = span.taps; tap;
                            --tap, row += span.tap_step, weights += span.height * span.pitch) {
        TAILOR_UNROLL for (int v = 0; v < 4; ++v) {
          sums[v] = hn::MulAdd(hn::LoadU(kFloat, row + inputs[v]), hn::LoadU(kFloat, weights + channels[v]), sums[v]);
        }
      }
    }
    const Floats low = hn::Set(kFloat, span.clamp.min), high = hn::Set(kFloat, span.clamp.max);
    TAILOR_UNROLL for (int v = 0; v < 4; ++v) {
      StoreUpTo(Bounded(sums[v], low, high), lengths[v],
                reinterpret_cast<std::byte*>(span.output_rows[0] + outputs[v]));
    }
  }
}

// Each input vector is loaded once for all the output rows that see it.
template <size_t kHeight, size_t kStride>
void SeveralRows(const FloatDepthwiseSpan& arguments) {
  constexpr size_t kRows = FloatDepthwiseKernels::kRows, kInputRows = (kRows - 1) * kStride + kHeight;
  const FloatDepthwiseSpan span = arguments;
  const float* inputs[kInputRows];
  TAILOR_UNROLL for (size_t y = 0; y < kInputRows; ++y) inputs[y] = span.input_rows[y];
  ForEachVector<kRows>(span, [&](size_t input, size_t channel, Floats* sums) __attribute__((always_inline)) {
    const float* weights = span.weights + channel;
    TAILOR_NO_UNROLL for (size_t tap = 0; tap < span.taps; ++tap, input += span.tap_step) {
      Floats column[kHeight];
      TAILOR_UNROLL for (size_t y = 0; y < kHeight; ++y, weights += span.pitch) column[y] = hn::LoadU(kFloat, weights);
      TAILOR_UNROLL for (size_t y = 0; y < kInputRows; ++y) {
        const Floats values = hn::LoadU(kFloat, inputs[y] + input);
        TAILOR_UNROLL for (size_t r = 0; r < kRows; ++r) {
          if (y - r * kStride < kHeight) sums[r] = hn::MulAdd(values, column[y - r * kStride], sums[r]);
        }
      }
    }
  });
}

}  // namespace

TAILOR_DEFINE_KERNELS(FloatDepthwiseKernels) = {kLanes,
                                                OneRow,
                                                {{SeveralRows<3, 1>, SeveralRows<3, 2>},
                                                 {SeveralRows<5, 1>, SeveralRows<5, 2>},
                                                 {SeveralRows<7, 1>, SeveralRows<7, 2>}}};

}  // namespace tailor::kernels::TAILOR_ISA
