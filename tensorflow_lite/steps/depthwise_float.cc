#include <span>

#include "tensorflow_lite/kernels/depthwise.h"
#include "tensorflow_lite/steps/depthwise.h"

namespace tailor {
namespace {

class FloatDepthwiseStep final : public DepthwiseStep {
 public:
  using DepthwiseStep::DepthwiseStep;

 private:
  // Output pixels over which the same columns of the window lie inside the input.
  struct Span {
    int64_t first, count, first_tap, taps;
  };

  Status Choose(Program& program) override {
    const auto& kernels = kernels::Get<kernels::FloatDepthwiseKernels>(program.environment.isa);
    const WindowAxis& y = window.y;
    const bool several =
        CanShareRows() && (y.size == 3 || y.size == 5 || y.size == 7) && y.stride <= 2 && output_height_ > y.dilation;
    function_ = several ? kernels.several_rows[y.size / 2 - 1][y.stride - 1] : kernels.one_row;
    band_rows_ = several ? kernels.kRows : 1;
    input_rows_ = (band_rows_ - 1) * y.stride + y.size;
    pitch_ = RoundUp(channels_ + (channels_ % kernels.lanes ? kernels.lanes : 0), kernels.lanes);
    nanoseconds = multiplies / kernels.lanes / 5;
    kernel = "float32 depthwise";

    const WindowAxis& x = window.x;
    // Each tap enters the input once and leaves it once.
    TAILOR_TRY(spans_.Allocate(Least(output_width_, int64_t{2} * x.size + 1)));
    Span* last = nullptr;
    for (int64_t pixel = 0; pixel < output_width_; ++pixel) {
      const int64_t left = pixel * x.stride - x.padding;
      const int64_t first_tap = Least(DivideUp(Most(-left, 0), x.dilation), x.size);
      const int64_t taps = Most(0, Least(DivideUp(Most(input_width_ - left, 0), x.dilation), x.size) - first_tap);
      if (!last || last->first_tap != first_tap || last->taps != taps)
        last = &(spans_[span_count_++] = {pixel, 0, first_tap, taps});
      ++last->count;
    }
    return parameters_.Allocate(SaturatingProduct((int64_t{y.size} * x.size + 1) * sizeof(float), pitch_));
  }

  // The bias, then the weights by column of the window.
  Status LoadParameters() override {
    float* target = parameters_.as<float>();
    const auto append = [&](const float* source) {
      for (int64_t i = 0; i < pitch_; ++i) target[i] = i >= channels_ ? target[i - channels_] : source ? source[i] : 0;
      target += pitch_;
    };
    append(bias ? bias->as<float>() : nullptr);
    for (int64_t x = 0; x < window.x.size; ++x) {
      for (int64_t y = 0; y < window.y.size; ++y) append(weights->as<float>() + (y * window.x.size + x) * channels_);
    }
    return {};
  }

  void Convolve(const Band& band) const override {
    const WindowAxis& x = window.x;
    kernels::FloatDepthwiseSpan call{.input_rows = reinterpret_cast<const float* const*>(band.inputs),
                                     .output_rows = reinterpret_cast<float* const*>(band.outputs),
                                     .bias = parameters_.as<float>(),
                                     .clamp = clamp};
    call.input_step = x.stride * channels_;
    call.height = window.y.size;
    call.tap_step = x.dilation * channels_;
    call.channels = channels_;
    call.pitch = pitch_;
    for (const Span& span : std::span(spans_.data(), span_count_)) {
      call.input_offset = (span.first * x.stride - x.padding + span.first_tap * x.dilation) * channels_;
      call.output_offset = span.first * channels_;
      call.runs = x.stride == 1 ? 1 : span.count;
      call.length = (x.stride == 1 ? span.count : 1) * channels_;
      call.taps = span.taps;
      call.weights = call.bias + (1 + span.first_tap * window.y.size) * pitch_;
      function_(call);
    }
  }

  kernels::FloatDepthwiseKernels::Function function_ = nullptr;
  Array<Span> spans_;
  Buffer parameters_;
  int64_t span_count_ = 0, pitch_ = 0;
};

}  // namespace

std::unique_ptr<LinearStep> FloatDepthwise(const Linear& linear) {
  return std::make_unique<FloatDepthwiseStep>(linear);
}

}  // namespace tailor
