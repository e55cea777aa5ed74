#include "tensorflow_lite/kernels/depthwise.h"
#include "tensorflow_lite/kernels/requantize.h"

namespace tailor::kernels::TAILOR_ISA {
namespace {

void Interleave(const Interleaving& arguments) {
  const Interleaving job = arguments;
  const uint8_t flip = (job.is_signed ? 0x80 : 0) ^ ByteDot::kActivationOffset;
  const uint32_t ones = ByteDot::kGroup == 4 ? 0x01010101 : 0x00010001;
  const Ints padding = hn::Set(kInt, static_cast<int32_t>(ones * static_cast<uint8_t>(job.padding ^ flip)));
  const uint8_t* rows[ByteDot::kGroup];
  TAILOR_UNROLL for (size_t r = 0; r < ByteDot::kGroup; ++r) rows[r] =
      reinterpret_cast<const uint8_t*>(job.rows[r]) + job.offset;

  int32_t* output = job.output;
  TAILOR_NO_UNROLL for (size_t i = 0; i < job.before; i += kLanes) hn::StoreU(padding, kInt, output + i);
  output += job.before;
  TAILOR_NO_UNROLL for (size_t i = 0; i < job.count; i += kVectorBytes) {
    const auto load = [&](size_t row) {
      const Bytes bytes = hn::Xor(hn::LoadU(kByte, rows[row] + i), hn::Set(kByte, flip));
      return hn::BitCast(kByte, ScatterBlocks(hn::BitCast(kInt, bytes)));
    };
    // Groups of two are widened by interleaving them with zeros.
    constexpr bool kWiden = ByteDot::kGroup == 2;
    const Bytes a = load(0), b = kWiden ? hn::Zero(kByte) : load(1);
    const Bytes c = load(kWiden ? 1 : 2), d = kWiden ? hn::Zero(kByte) : load(ByteDot::kGroup - 1);
    Ints lanes[4];
    InterleaveBytes(a, b, c, d, lanes);
    TAILOR_UNROLL for (size_t v = 0; v < 4; ++v) hn::StoreU(lanes[v], kInt, output + i + v * kLanes);
  }
  output += job.count;
  TAILOR_NO_UNROLL for (size_t i = 0; i < job.after; i += kLanes) hn::StoreU(padding, kInt, output + i);
}

template <size_t kRows>
void Convolve(const Int8DepthwiseTile& arguments) {
  const Int8DepthwiseTile tile = arguments;
  const Requantizer requantizer(tile.requantization);
  const Int8DepthwiseTile::Vector* vectors = tile.vectors;
  for (size_t i = 0; i < tile.length; i += kVectorBytes, vectors += 4) {
    ptrdiff_t inputs[4], channels[4];
    Ints sums[kRows][4];
    TAILOR_UNROLL for (size_t v = 0; v < 4; ++v) {
      inputs[v] = vectors[v].input;
      channels[v] = vectors[v].channel;
      TAILOR_UNROLL for (size_t r = 0; r < kRows; ++r) sums[r][v] = hn::LoadU(kInt, tile.terms + channels[v]);
    }
    const int32_t* weights = tile.weights;
    size_t tap = 0;
    TAILOR_NO_UNROLL do {
      const int32_t* input = tile.input + tile.tap_offsets[tap];
      TAILOR_UNROLL for (size_t v = 0; v < 4; ++v) {
        const Ints values = hn::LoadU(kInt, input + inputs[v]);
        TAILOR_UNROLL for (size_t r = 0; r < kRows; ++r) {
          sums[r][v] = ByteDot::Accumulate(sums[r][v], values, hn::LoadU(kInt, weights + r * tile.pitch + channels[v]));
        }
      }
      weights += kRows * tile.pitch;
    }
    while (++tap != tile.taps);
    Floats scales[4];
    TAILOR_UNROLL for (size_t v = 0; v < 4; ++v) scales[v] = hn::LoadU(kFloat, tile.scales + channels[v]);
    TAILOR_UNROLL for (size_t r = 0; r < kRows; ++r) {
      requantizer.Scale<4>(sums[r], scales);
      const Bytes bytes = requantizer.Narrow(sums[r][0], sums[r][1], sums[r][2], sums[r][3]);
      if (tile.length - i >= kVectorBytes) {
        hn::StoreU(bytes, kByte, reinterpret_cast<uint8_t*>(tile.outputs[r] + i));
      } else {
        StoreSome(bytes, 0, tile.length - i, tile.outputs[r] + i);
      }
    }
  }
}

}  // namespace

TAILOR_DEFINE_KERNELS(Int8DepthwiseKernels) = {
    {kLanes, 4, ByteDot::kGroup, ByteDot::kActivationOffset}, Interleave, {Convolve<1>, Convolve<2>}};

}  // namespace tailor::kernels::TAILOR_ISA
