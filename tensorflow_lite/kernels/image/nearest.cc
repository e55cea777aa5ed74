#include "tensorflow_lite/kernels/image/nearest.h"

#include <cstring>

namespace tailor::kernels {
namespace {

// Copies pixels in whole chunks, which need no call. A chunk that spills into the next pixel is then overwritten.
template <size_t kChunk>
void PickPixels(const std::byte* row, const int32_t* column, size_t pixel_bytes, std::byte* target, std::byte* end) {
  for (; static_cast<size_t>(end - target) >= pixel_bytes + kChunk; target += pixel_bytes) {
    const std::byte* pixel = row + *column++ * pixel_bytes;
    for (size_t done = 0; done < pixel_bytes; done += kChunk) std::memcpy(target + done, pixel + done, kChunk);
  }
  for (; target != end; target += pixel_bytes) std::memcpy(target, row + *column++ * pixel_bytes, pixel_bytes);
}

}  // namespace

void ResizeNearest(const NearestArgs& args, int64_t begin, int64_t end) {
  const size_t input_row = args.input_width * args.pixel_bytes, output_row = args.output_width * args.pixel_bytes;
  const auto pick = args.pixel_bytes <= 16 ? PickPixels<16> : args.pixel_bytes <= 32 ? PickPixels<32> : PickPixels<64>;
  std::byte* target = args.output + begin * output_row;
  int64_t previous = -1;
  for (int64_t row = begin; row < end; ++row, target += output_row) {
    const int64_t source = row / args.output_height * args.input_height + args.rows[row % args.output_height];
    if (source == previous) {
      std::memcpy(target, target - output_row, output_row);
    } else {
      pick(args.input + source * input_row, args.columns, args.pixel_bytes, target, target + output_row);
    }
    previous = source;
  }
}

}  // namespace tailor::kernels
