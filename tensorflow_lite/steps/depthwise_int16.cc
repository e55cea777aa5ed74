#include "tensorflow_lite/kernels/depthwise_int16.h"

#include "tensorflow_lite/steps/depthwise.h"
#include "tensorflow_lite/steps/int16_scaling.h"

namespace tailor {
namespace {

constexpr int64_t kRows = kernels::Int16DepthwiseColumn::kRows;

class Int16DepthwiseStep final : public DepthwiseStep {
 public:
  explicit Int16DepthwiseStep(const Linear& linear) : DepthwiseStep(linear), scaling_(linear.rounding) {}

 private:
  // The output pixels for which a column of the window lies inside the input.
  struct Inside {
    int64_t first, count, input;
  };

  Status Choose(Program& program) override {
    kernels_ = &kernels::Get<kernels::Int16DepthwiseKernels>(program.environment.isa);
    wide_ = &kernels::Get<kernels::WideSumKernels>(program.environment.isa);
    input_rows_ = RoundUp(window.y.size, kRows);
    pitch_ = RoundUp(channels_, kernels_->lanes);
    scratch_bytes_ = output_width_ * pitch_ * (sizeof(int32_t) + sizeof(double));
    nanoseconds = multiplies / kernels_->lanes / 3;
    kernel = "int16 depthwise";
    const WindowAxis& x = window.x;
    TAILOR_TRY(columns_.Allocate(x.size));
    for (int64_t tap = 0; tap < x.size; ++tap) {
      const int64_t shift = tap * x.dilation - x.padding, first = DivideUp(Most(-shift, 0), x.stride);
      const int64_t end = Least(DivideUp(Most(input_width_ - shift, 0), x.stride), output_width_);
      columns_[tap] = {first, end - first, first * x.stride + shift};
    }
    return weights_.AllocateZeroed(SaturatingProduct(input_rows_ * x.size * sizeof(int32_t), pitch_));
  }

  Status LoadParameters() override {
    const int8_t* stored = weights->as<int8_t>();
    for (int64_t y = 0; y < window.y.size; ++y) {
      for (int64_t x = 0; x < window.x.size; ++x) {
        int32_t* lanes = weights_.as<int32_t>() + (x * input_rows_ + y) * pitch_;
        for (int64_t channel = 0; channel < channels_; ++channel) lanes[channel] = *stored++ & 0xFFFF;
      }
    }
    return scaling_.Load(*this, channels_);
  }

  void Convolve(const Band& band) const override {
    const size_t count = output_width_ * pitch_;
    auto* sums = reinterpret_cast<int32_t*>(band.scratch);
    auto* totals = reinterpret_cast<double*>(sums + count);
    kernels::Rescaling job = scaling_.From(0);
    kernels::Int16DepthwiseColumn call{.input_step = static_cast<size_t>(window.x.stride * channels_),
                                       .pitch = static_cast<size_t>(pitch_)};
    std::memset(sums, 0, count * sizeof *sums);
    for (int64_t x = 0, depth = 0; x < window.x.size; ++x) {
      const Inside& inside = columns_[x];
      for (int64_t y = 0; inside.count > 0 && y < input_rows_; y += kRows, depth += kRows) {
        if (depth + kRows > kernels::kExactInt16Depth) {
          wide_->accumulate(sums, count, 1, std::exchange(job.totals, totals), totals);
          std::memset(sums, 0, count * sizeof *sums);
          depth = 0;
        }
        call.rows = band.inputs + y;
        call.offset = inside.input * channels_;
        call.pixels = inside.count;
        call.weights = weights_.as<int32_t>() + (x * input_rows_ + y) * pitch_;
        call.sums = sums + inside.first * pitch_;
        kernels_->add_column(call);
      }
    }
    job.sums = sums;
    job.rows = output_width_;
    job.columns = channels_;
    job.pitch = pitch_;
    job.output = band.outputs[0];
    job.output_stride = channels_ * sizeof(int16_t);
    wide_->rescale(job);
  }

  const kernels::Int16DepthwiseKernels* kernels_ = nullptr;
  const kernels::WideSumKernels* wide_ = nullptr;
  Int16Scaling scaling_;
  Array<Inside> columns_;
  Buffer weights_;
  int64_t pitch_ = 0;
};

}  // namespace

std::unique_ptr<LinearStep> Int16Depthwise(const Linear& linear) {
  return std::make_unique<Int16DepthwiseStep>(linear);
}

}  // namespace tailor
