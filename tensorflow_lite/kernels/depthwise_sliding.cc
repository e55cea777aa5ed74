#include "tensorflow_lite/kernels/depthwise_sliding.h"

#include "tensorflow_lite/kernels/requantize.h"

namespace tailor::kernels::TAILOR_ISA {
namespace {

// Goes down the rows. add_row(input row, last) adds to the open sums, of which the oldest meets it as row `last` of its
// window; pack() gives the bytes of that oldest one, and store(bytes, output row) writes them.
template <int kSize, int kStride, size_t kOpen, size_t kVectors, class AddRow, class Pack, class Store>
HWY_INLINE void WalkDown(const SlidingDepthwise& job, const Ints* terms, Ints (&sums)[kOpen][kVectors],
                         const AddRow& add_row, const Pack& pack, const Store& store) {
  TAILOR_UNROLL for (size_t i = 0; i < kOpen * kVectors; ++i) sums[i / kVectors][i % kVectors] = terms[i % kVectors];
  const std::byte* const* rows = job.input_rows;
  TAILOR_UNROLL for (int y = 0; y < kSize - kStride; ++y) add_row(*rows++, y);
  size_t y = 0;
  TAILOR_NO_UNROLL do {
    TAILOR_UNROLL for (int i = 0; i < kStride; ++i) add_row(*rows++, kSize - kStride + i);
    const Bytes bytes = pack();
    // Before the store's branch, so that the other sums' multiplies can overlap the packing.
    TAILOR_UNROLL for (size_t i = kVectors; i < kOpen * kVectors; ++i) {
      FinishHere(sums[i / kVectors - 1][i % kVectors] = sums[i / kVectors][i % kVectors]);
    }
    store(bytes, job.output_rows[y]);
  }
  while (++y < job.rows);
}

// The first `length` bytes, which are whole lanes. On Arm a call would push the weights out of their registers.
[[maybe_unused]] HWY_INLINE void StoreLanes(Bytes bytes, size_t length, std::byte* target) {
  if constexpr (!kIsNeon) return StoreSome(bytes, 0, length, target);
  TAILOR_UNROLL for (size_t lane = 3; lane-- > 0;) {
    const int32_t word = hn::ExtractLane(hn::BitCast(kInt, bytes), lane);
    std::memcpy(target + HWY_MIN(4 * lane, length - 4), &word, 4);
  }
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
    const auto add_row = [&](const std::byte* row, int last) __attribute__((always_inline)) {
      const auto tap = [&](int x) __attribute__((always_inline)) {
        return hn::Xor(hn::LoadU(kByte, reinterpret_cast<const uint8_t*>(row) + inputs[x < kSize ? x : kSize - 1]),
                       flip);
      };
      TAILOR_UNROLL for (int group = 0; group < kGroups; ++group) {
        Ints values[4];
        InterleaveBytes(tap(4 * group), tap(4 * group + 1), tap(4 * group + 2), tap(4 * group + 3), values);
        TAILOR_UNROLL for (int i = 0; i < 4 * kOpen; ++i) {
          const int open = i / 4, v = i % 4, y = last - open * kStride;
          if (y < 0) continue;
          const Ints sum = y == 0 && group == 0 ? terms[v] : sums[open][v];
          sums[open][v] = ByteDot::Accumulate(sum, values[v], weights[y][group][v]);
          if (kZeroPoint) sums[open][v] = ByteDot::Accumulate(sums[open][v], values[v], corrections);
        }
      }
    };
    const auto pack = [&]() __attribute__((always_inline)) {
      requantizer.Scale<4>(sums[0], scales);
      return requantizer.Pack(sums[0][0], sums[0][1], sums[0][2], sums[0][3]);
    };
    WalkDown<kSize, kStride>(job, terms, sums, add_row, pack,
                             [&](Bytes bytes, std::byte* row) __attribute__((always_inline)) {
                               if (HWY_LIKELY(length == kVectorBytes)) {
                                 hn::StoreU(bytes, kByte, reinterpret_cast<uint8_t*>(row + output));
                               } else {
                                 StoreLanes(bytes, length, row + output);
                               }
                             });
  }
}

#if defined(__ARM_NEON)
// For NEON without the dot product: half a column at a time, as 16-bit values, which hold any zero point too.
template <int kSize, int kStride>
void SlideWidened(const SlidingDepthwise& arguments) {
  constexpr int kGroups = DivideUp(kSize, 4), kOpen = DivideUp(kSize, kStride), kVectors = 2;
  constexpr size_t kWidth = kVectors * kLanes;
  const auto words = kTag<int16_t>;
  const hn::FixedTag<uint8_t, 8> eight_bytes;
  const SlidingDepthwise job = arguments;
  const Requantizer requantizer(job.requantization);
  const uint8_t flip = job.is_signed ? 0x80 : 0;

  for (const SlidingColumn* column = job.columns; column < job.columns + job.column_count; ++column) {
    TAILOR_NO_UNROLL for (size_t start = 0; start < column->length; start += kWidth) {
      const auto load = [&](int array, int v) __attribute__((always_inline)) {
        return hn::LoadU(kInt, job.parameters + array * job.pitch + column->parameters[start / kLanes + v]);
      };
      Ints terms[] = {load(0, 0), load(0, 1)};
      const Floats scales[] = {hn::BitCast(kFloat, load(1, 0)), hn::BitCast(kFloat, load(1, 1))};
      Vec<int16_t> weights[kSize][kSize];
      size_t inputs[kSize];
      TAILOR_UNROLL for (int x = 0; x < kSize; ++x) {
        inputs[x] = column->inputs[x] + start;
        TAILOR_UNROLL for (int y = 0; y < kSize; ++y) {
          const auto low = hn::BitCast(words, load(2 + y * kGroups + x / 4, 0));
          const auto high = hn::BitCast(words, load(2 + y * kGroups + x / 4, 1));
          const auto pair = x & 2 ? hn::ConcatOdd(words, high, low) : hn::ConcatEven(words, high, low);
          weights[y][x] = hn::Sub(hn::ShiftRight<8>(x & 1 ? pair : hn::ShiftLeft<8>(pair)),
                                  hn::Set(words, static_cast<int16_t>(job.weight_zero_point)));
        }
        if (HWY_LIKELY(!(column->padded_taps >> x & 1))) continue;
        TAILOR_UNROLL for (int y = 0; y < kSize; ++y) {
          AddWidened(terms, hn::Set(words, job.padding ^ flip), weights[y][x]);
          weights[y][x] = hn::Zero(words);
        }
      }

      const size_t output = column->output + start;
      const bool two_vectors = column->length - start >= kWidth;
      Ints sums[kOpen][kVectors];
      const auto add_row = [&](const std::byte* row, int last) __attribute__((always_inline)) {
        TAILOR_UNROLL for (int x = 0; x < kSize; ++x) {
          const auto bytes = hn::LoadU(eight_bytes, reinterpret_cast<const uint8_t*>(row) + inputs[x]);
          const auto values = hn::PromoteTo(words, hn::Xor(bytes, hn::Set(eight_bytes, flip)));
          TAILOR_UNROLL for (int open = 0; open < kOpen; ++open) {
            const int y = last - open * kStride;
            if (y == 0 && x == 0) sums[open][0] = terms[0], sums[open][1] = terms[1];
            if (y >= 0) AddWidened(sums[open], values, weights[y][x]);
          }
        }
      };
      const auto pack = [&]() __attribute__((always_inline)) {
        requantizer.Scale<kVectors>(sums[0], scales);
        return requantizer.Pack(sums[0][0], sums[0][1], sums[0][0], sums[0][1]);
      };
      WalkDown<kSize, kStride>(
          job, terms, sums, add_row, pack, [&](Bytes bytes, std::byte* row) __attribute__((always_inline)) {
            if (HWY_LIKELY(two_vectors)) {
              hn::StoreU(hn::LowerHalf(bytes), eight_bytes, reinterpret_cast<uint8_t*>(row + output));
            } else {
              StoreLanes(bytes, 4, row + output);
            }
          });
    }
  }
}
#endif

template <int kSize, int kStride, bool kZeroPoint = false>
constexpr SlidingDepthwiseKernels::Function KernelFor() {
  if constexpr (ByteDot::kGroup == 4) return Slide<kSize, kStride, kZeroPoint>;
#if defined(__ARM_NEON)
  if constexpr (ByteDot::kGroup != 4) return SlideWidened<kSize, kStride>;
#endif
  return nullptr;
}

}  // namespace

TAILOR_DEFINE_KERNELS(SlidingDepthwiseKernels) = {{KernelFor<3, 1>(), KernelFor<3, 2>()},
                                                  {KernelFor<3, 1, true>(), KernelFor<3, 2, true>()},
                                                  {KernelFor<5, 1>(), KernelFor<5, 2>()}};

}  // namespace tailor::kernels::TAILOR_ISA
