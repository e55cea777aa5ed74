// Chooses between the plain product and Winograd's tiles, by counting vector operations.
#include <algorithm>

#include "tensorflow_lite/core/arithmetic.h"
#include "tensorflow_lite/steps/winograd.h"

namespace tailor {
namespace {

// In multiplies of one float. They are the same for every instruction set, so that one model takes one path.
constexpr double kPassCost = 3.5;       // one float through a transform
constexpr double kFirstFetchCost = 26;  // one weight from memory
constexpr double kLaterFetchCost = 6;   // from the last-level cache
constexpr double kNearWeights = 256 << 10;
constexpr double kLeastGain = 1.1;
constexpr int64_t kLanes = 16;

bool Suits(const WindowAxis& axis, int tile, bool across) {
  if (axis.dilation != 1) return false;
  return tile == 1 ? (across ? axis.stride <= axis.size : axis.size == 1 && axis.stride == 1)
                   : axis.size == 3 && axis.stride == 1;
}

double WithFetches(double multiplies, double weights, double rows) {
  const double fetches = weights > kNearWeights ? weights * (kFirstFetchCost + kLaterFetchCost * rows / 72) : 0;
  return std::max(multiplies, fetches) + 0.25 * std::min(multiplies, fetches);
}

double CostOf(const Linear& linear, WinogradTile tile) {
  const Shape &output = linear.output->shape, &weights = linear.weights->shape;
  const double tiles = output[0] * DivideUp(output[1], tile.height) * DivideUp(output[2], tile.width);
  const double down = PointsOf(tile.height), across = PointsOf(tile.width), channels = weights[3];
  if (tile.width == 1) {
    const double count = down * weights[2] * channels * weights[0];
    return WithFetches(tiles * count, count, tiles) +
           tiles * down * kPassCost * (channels * linear.window.x.stride + 2.0 * weights[0]);
  }
  const double columns = RoundUp(weights[0], kLanes), count = down * across * channels * columns;
  const double passes = tile.width * (channels + columns) + across * (RoundUp(weights[3], kLanes) + 2 * columns);
  return WithFetches(tiles * count, count, tiles) + tiles * down * kPassCost * passes;
}

}  // namespace

std::unique_ptr<LinearStep> FloatImageConvolution(const Linear& linear) {
  const Shape& weights = linear.weights->shape;
  const bool fixed = linear.weights->constant && (!linear.bias || linear.bias->constant);
  if (!fixed || weights[3] != linear.input->shape[3] || !linear.output->bytes) return FloatConvolution(linear);
  const double pixels = linear.output->size() / weights[0];
  double least = WithFetches(pixels * weights.size(), weights.size(), 0) / kLeastGain;
  WinogradTile best{1, 1};
  for (int height : {1, 2, 4}) {
    for (int width : {1, 2, 4}) {
      if (height * width == 1 || !Suits(linear.window.y, height, false) || !Suits(linear.window.x, width, true))
        continue;
      if (const double cost = CostOf(linear, {height, width}); cost < least) least = cost, best = {height, width};
    }
  }
  if (best.height * best.width == 1) return FloatConvolution(linear);
  auto step = WinogradConvolution(linear, best);
  step->general_method = FloatConvolution;
  return step;
}

}  // namespace tailor
