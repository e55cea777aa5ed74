#include "tensorflow_lite/steps/depthwise_sliding.h"

#include "tensorflow_lite/core/arithmetic.h"
#include "tensorflow_lite/steps/requantization.h"

namespace tailor {
namespace {

// Which taps of an output pixel fall outside a row.
uint32_t PaddedTaps(const WindowAxis& x, int64_t pixel, int64_t width) {
  uint32_t padded = 0;
  for (int64_t tap = 0; tap < x.size; ++tap) {
    const int64_t at = pixel * x.stride - x.padding + tap * x.dilation;
    padded |= (at < 0 || at >= width) << tap;
  }
  return padded;
}

}  // namespace

bool SlidingPlan::Choose(const LinearStep& step, kernels::Isa isa, const kernels::ProductLayout& layout) {
  const WindowAxis &y = step.window.y, &x = step.window.x;
  const int64_t channels = step.output()->shape[3], width = step.output()->shape[2], vector = 4 * layout.lanes;
  const int64_t input_width = step.input()->shape[2];
  const int32_t zero_point = SignedZeroPoint(*step.weights);
  const auto& all = kernels::Get<kernels::SlidingDepthwiseKernels>(isa);
  if (x.size != y.size || y.stride > 2 || (y.stride > 1 && y.dilation > 1) || zero_point == -128) return false;
  if (x.size == 3) function_ = (zero_point ? all.size_3_with_zero_point : all.size_3)[y.stride - 1];
  if (x.size == 5 && !zero_point) function_ = all.size_5[y.stride - 1];
  // With a stride a column cannot span pixels, so few channels would leave most of it empty.
  if (!function_ || channels % 4 || (x.stride > 1 && 3 * channels < vector)) return false;
  if (!input_width || Most(input_width, width) * channels > INT32_MAX) return false;

  activation_offset_ = layout.activation_offset;
  job_ = {.pitch = static_cast<size_t>(RoundUp(channels + (channels % vector ? vector : 0), vector)),
          .weight_zero_point = zero_point,
          .padding = static_cast<uint8_t>(step.input()->zero_point()),
          .is_signed = step.input()->type == DataType::kInt8,
          .requantization = RequantizationOf(step)};
  return true;
}

Status SlidingPlan::LayOutColumns(const LinearStep& step, const kernels::ProductLayout& layout) {
  const WindowAxis& x = step.window.x;
  const int64_t channels = step.output()->shape[3], width = step.output()->shape[2], vector = 4 * layout.lanes;
  const int64_t input_width = step.input()->shape[2];
  // A run of pixels ends in a part of a vector. Without a stride, a run ends only where a tap enters or leaves the row.
  const int64_t most = x.stride == 1 ? width * channels / vector + 2 * x.size + 1 : width * DivideUp(channels, vector);
  TAILOR_TRY(columns_.Allocate(most));
  job_.columns = columns_.data();
  for (int64_t pixel = 0, end; pixel < width; pixel = end) {
    const uint32_t padded = PaddedTaps(x, pixel, input_width);
    end = pixel + 1;
    while (x.stride == 1 && end < width && PaddedTaps(x, end, input_width) == padded) ++end;
    for (int64_t i = 0, length = (end - pixel) * channels; i < length; i += vector) {
      kernels::SlidingColumn& column = columns_[job_.column_count++];
      for (int64_t tap = 0; tap < x.size; ++tap) {
        column.inputs[tap] = padded >> tap & 1 ? 0 : (pixel * x.stride - x.padding + tap * x.dilation) * channels + i;
      }
      for (int v = 0; v < 4; ++v) column.parameters[v] = Position(i % channels + 4 * v);
      column.output = pixel * channels + i;
      column.length = Least(vector, length - i);
      column.padded_taps = padded;
    }
  }
  return {};
}

Status SlidingPlan::LoadParameters(const LinearStep& step) {
  const int64_t channels = step.output()->shape[3], size = step.window.x.size, groups = DivideUp(size, 4);
  const int64_t pitch = job_.pitch, arrays = 2 + size * groups;
  TAILOR_TRY(parameters_.Reserve(4 * arrays * pitch));
  job_.parameters = parameters_.as<int32_t>();
  const uint32_t staged_zero = SignedZeroPoint(*step.input()) + 128 - activation_offset_;
  const uint8_t flip = step.weights->type == DataType::kInt8 ? 0 : 0x80;
  for (int64_t channel = 0; channel < pitch; ++channel) {
    uint32_t* lane = parameters_.as<uint32_t>() + Position(channel);
    if (channel >= channels) {
      const uint32_t* repeated = parameters_.as<uint32_t>() + Position(channel - channels);
      for (int64_t array = 0; array < arrays; ++array) lane[array * pitch] = repeated[array * pitch];
      continue;
    }
    const uint8_t* stored = step.weights->as<uint8_t>() + channel;
    uint32_t sum = -size * size * job_.weight_zero_point;
    for (int64_t y = 0; y < size; ++y) {
      uint64_t taps = 0;
      for (int64_t x = 0; x < size; ++x, stored += channels) {
        taps |= uint64_t{static_cast<uint8_t>(*stored ^ flip)} << 8 * x;
        sum += static_cast<int8_t>(*stored ^ flip);
      }
      for (int64_t group = 0; group < groups; ++group) lane[(2 + y * groups + group) * pitch] = taps >> 32 * group;
    }
    lane[0] = (step.bias ? step.bias->as<uint32_t>()[channel] : 0) - staged_zero * sum;
    const float scale = SumScale(step, channel);
    std::memcpy(lane + pitch, &scale, sizeof scale);
  }
  return {};
}

void SlidingPlan::Convolve(const std::byte* const* inputs, std::byte* const* outputs, int64_t rows) const {
  kernels::SlidingDepthwise job = job_;
  job.input_rows = inputs;
  job.output_rows = outputs;
  job.rows = rows;
  function_(job);
}

}  // namespace tailor
