#include "tensorflow_lite/steps/pixel_groups.h"

#include "tensorflow_lite/steps/derive.h"

namespace tailor {
namespace {

constexpr int64_t kMostWeightBytes = 400 << 10;
constexpr int kLongestStride = 16;

}  // namespace

PixelGroup ChoosePixelGroup(const Packing& packing, const WindowAxis& x, int64_t width, int finish_cost,
                            bool may_group) {
  const int64_t channels = packing.run / x.size;
  const int64_t most = may_group && x.stride <= kLongestStride ? Least(width, 6 * packing.lanes / packing.columns) : 1;
  PixelGroup best;
  for (int64_t pixels = 1; pixels <= Most(most, 1); ++pixels) {
    Packing grouped = packing;
    grouped.columns *= pixels;
    grouped.run += (pixels - 1) * x.stride * channels;
    if (pixels > 1 && grouped.matrix_bytes() > kMostWeightBytes) break;
    const double vectors = DivideUp(grouped.columns, packing.lanes);
    // A tile of one vector loads once for every multiply, and each tap starts a loop.
    const double multiplies = packing.taps * ((vectors > 1 ? vectors : 1.25) * grouped.run_groups() + 0.5);
    const double copy = width % pixels ? vectors : 0, partial_store = grouped.columns % packing.lanes ? 1 : 0;
    const double cost =
        DivideUp(width, pixels) * (multiplies + vectors * finish_cost + copy + partial_store + 2) / width;
    if (pixels == 1 || cost < 0.93 * best.cost) best = {pixels, cost};
  }
  return best;
}

Status GroupPixels(Program& program, int64_t pixels, LinearStep& step, Packing& packing) {
  WindowAxis& x = step.window.x;
  const Packing single = packing;
  const int64_t shift = x.stride * (single.run / x.size), size = SizeOf(single.type);
  const int64_t run = single.run + (pixels - 1) * shift, count = pixels * single.columns * single.taps * run;
  const int zero = size == 1 ? step.weights->zero_point() : 0;
  const auto spread = [=](const std::byte* from, std::byte* to) {
    std::memset(to, zero, count * size);
    for (int64_t pixel = 0; pixel < pixels; ++pixel) {
      for (int64_t column = 0; column < single.columns; ++column) {
        for (int64_t tap = 0; tap < single.taps; ++tap, to += run * size) {
          std::byte* target = to + pixel * shift * size;
          if (!single.columns_last) {
            std::memcpy(target, from + (column * single.taps + tap) * single.run * size, single.run * size);
            continue;
          }
          for (int64_t i = 0; i < single.run; ++i) {
            std::memcpy(target + i * size, from + ((tap * single.run + i) * single.columns + column) * size, size);
          }
        }
      }
    }
  };
  const Quantization* quantization = RepeatChannels(program, *step.weights->quantization, pixels);
  step.weights =
      Derive(program, step.weights,
             {FormTag("pixl"), pixels, single.columns, single.taps, single.run, single.columns_last, shift, size, zero},
             single.type, {pixels * single.columns, single.taps, run}, spread);
  step.weights->quantization = quantization;
  step.bias = RepeatBias(program, step.bias, pixels);
  x.size += static_cast<int>(pixels - 1) * x.stride;
  x.stride *= static_cast<int>(pixels);
  packing.columns *= pixels;
  packing.run = run;
  packing.columns_last = false;
  return program.TakeError();
}

}  // namespace tailor
