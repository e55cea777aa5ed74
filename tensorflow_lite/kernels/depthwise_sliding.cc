#include "tensorflow_lite/kernels/depthwise_sliding.h"

#include "tensorflow_lite/kernels/requantize.h"

namespace tailor::kernels::TAILOR_ISA {
namespace {

// Four vectors whose lanes each hold one element of a, b, c and d.
[[maybe_unused]] HWY_INLINE void Unpack(Bytes a, Bytes b, Bytes c, Bytes d, Ints* lanes) {
  const auto words = kTag<uint16_t>;
  const auto unpack = [&](Bytes ab, Bytes cd, Ints* two) __attribute__((always_inline)) {
    two[0] = hn::BitCast(kInt, hn::InterleaveLower(words, hn::BitCast(words, ab), hn::BitCast(words, cd)));
    two[1] = hn::BitCast(kInt, hn::InterleaveUpper(words, hn::BitCast(words, ab), hn::BitCast(words, cd)));
  };
  unpack(hn::InterleaveLower(kByte, a, b), hn::InterleaveLower(kByte, c, d), lanes);
  unpack(hn::InterleaveUpper(kByte, a, b), hn::InterleaveUpper(kByte, c, d), lanes + 2);
}

template <int kSize, int kStride, bool kZeroPoint>
void Slide(const SlidingDepthwise& arguments) {
  constexpr int kGroups = DivideUp(kSize, 4), kOpen = DivideUp(kSize, kStride);  // sums that an input row adds to
  const SlidingDepthwise job = arguments;
  const Requantizer requantizer(job.requantization);
  const Bytes flip = hn::Set(kByte, (job.is_signed ? 0x80 : 0) ^ ByteDot::kActivationOffset);
  const Ints padding = hn::BitCast(kInt, hn::Xor(hn::Set(kByte, job.padding), flip));
  const Ints zero_points = hn::Set(kInt, static_cast<uint8_t>(-job.weight_zero_point) * 0x010101);

  for (const SlidingColumn* column = job.columns; column < job.columns + job.column_count; ++column) {
    Ints terms[4], weights[kSize][kGroups][4], corrections = zero_points;
    Floats scales[4];
    TAILOR_UNROLL for (int v = 0; v < 4; ++v) {
      const int32_t* parameters = job.parameters + column->parameters[v];
      terms[v] = hn::LoadU(kInt, parameters);
      scales[v] = hn::BitCast(kFloat, hn::LoadU(kInt, parameters + job.pitch));
      TAILOR_UNROLL for (int i = 0; i < kSize * kGroups; ++i) {
        weights[i / kGroups][i % kGroups][v] = hn::LoadU(kInt, parameters + (2 + i) * job.pitch);
      }
    }
    // A tap on padding adds a constant, and then has no weight.
    if (column->padded_taps) {
      TAILOR_UNROLL for (int group = 0; group < kGroups; ++group) {
        const uint32_t bytes = (column->padded_taps >> 4 * group & 15) * 0x00204081 & 0x01010101;
        const Ints mask = hn::Set(kInt, static_cast<int32_t>(bytes * 0xFF));
        TAILOR_UNROLL for (int i = 0; i < kSize * 4; ++i) {
          Ints &term = terms[i % 4], &weight = weights[i / 4][group][i % 4];
          term = ByteDot::Accumulate(term, padding, hn::And(mask, weight));
          if (kZeroPoint) term = ByteDot::Accumulate(term, padding, hn::And(mask, zero_points));
          weight = hn::AndNot(mask, weight);
        }
        corrections = hn::AndNot(mask, corrections);
      }
    }

    size_t inputs[kSize];
    TAILOR_UNROLL for (int tap = 0; tap < kSize; ++tap) inputs[tap] = column->inputs[tap];
    const size_t output = column->output, length = column->length;
    Ints sums[kOpen][4];
    // Adds an input row, which for the oldest sum is row `last` of the window.
    const auto add_row = [&](const std::byte* row, int last) __attribute__((always_inline)) {
      const auto tap = [&](int x) __attribute__((always_inline)) {
        return hn::Xor(hn::LoadU(kByte, reinterpret_cast<const uint8_t*>(row) + inputs[x < kSize ? x : kSize - 1]),
                       flip);
      };
      TAILOR_UNROLL for (int group = 0; group < kGroups; ++group) {
        Ints values[4];
        Unpack(tap(4 * group), tap(4 * group + 1), tap(4 * group + 2), tap(4 * group + 3), values);
        TAILOR_UNROLL for (int i = 0; i < 4 * kOpen; ++i) {
          const int open = i / 4, v = i % 4, y = last - open * kStride;
          if (y < 0) continue;
          const Ints sum = y == 0 && group == 0 ? terms[v] : sums[open][v];
          sums[open][v] = ByteDot::Accumulate(sum, values[v], weights[y][group][v]);
          if (kZeroPoint) sums[open][v] = ByteDot::Accumulate(sums[open][v], values[v], corrections);
        }
      }
    };
    const auto advance = [&]() __attribute__((always_inline)) {
      TAILOR_UNROLL for (int i = 4; i < 4 * kOpen; ++i) sums[i / 4 - 1][i % 4] = sums[i / 4][i % 4];
    };

    TAILOR_UNROLL for (int i = 0; i < 4 * kOpen; ++i) sums[i / 4][i % 4] = terms[i % 4];
    const std::byte* const* rows = job.input_rows;
    TAILOR_UNROLL for (int y = 0; y < kSize - kStride; ++y) add_row(*rows++, y);
    TAILOR_NO_UNROLL for (size_t y = 0; y < job.rows; ++y) {
      TAILOR_UNROLL for (int i = 0; i < kStride; ++i) add_row(*rows++, kSize - kStride + i);
      requantizer.Scale<4>(sums[0], scales);
      const Bytes bytes = requantizer.Pack(sums[0][0], sums[0][1], sums[0][2], sums[0][3]);
      if (length == kVectorBytes) {
        hn::StoreU(bytes, kByte, reinterpret_cast<uint8_t*>(job.output_rows[y] + output));
      } else {
        StoreSome(bytes, 0, length, job.output_rows[y] + output);
      }
      advance();
    }
  }
}

template <int kSize, int kStride, bool kZeroPoint = false>
constexpr SlidingDepthwiseKernels::Function IfNative() {
  if constexpr (ByteDot::kGroup == 4) return Slide<kSize, kStride, kZeroPoint>;
  return nullptr;
}

}  // namespace

TAILOR_DEFINE_KERNELS(SlidingDepthwiseKernels) = {{IfNative<3, 1>(), IfNative<3, 2>()},
                                                  {IfNative<3, 1, true>(), IfNative<3, 2, true>()},
                                                  {IfNative<5, 1>(), IfNative<5, 2>()}};

}  // namespace tailor::kernels::TAILOR_ISA
