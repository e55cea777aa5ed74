#include "tensorflow_lite/steps/depthwise.h"

#include "tensorflow_lite/steps/derive.h"

namespace tailor {

Status DepthwiseStep::Prepare(Program& program) {
  TAILOR_TRY(WidenWeights(program, weights));
  channels_ = output()->shape[3];
  input_width_ = input()->shape[2];
  output_width_ = output()->shape[2];
  output_height_ = output()->shape[1];
  multiplies = SaturatingProduct(output()->size(), int64_t{window.y.size} * window.x.size);
  TAILOR_TRY(Choose(program));

  row_step_ = band_rows_ > 1 ? Least(window.y.dilation, output_height_) : 1;
  bands_ = DivideUp(output_height_, band_rows_ * row_step_) * row_step_;
  input_row_bytes_ = input_width_ * channels_ * SizeOf(input()->type);
  output_row_bytes_ = output_width_ * channels_ * SizeOf(output()->type);
  TAILOR_TRY(padding_row_.Allocate(input_row_bytes_));
  std::memset(padding_row_.data(), SizeOf(input()->type) == 1 ? input()->zero_point() : 0, input_row_bytes_);
  scratch_bytes_ = RoundUp(scratch_bytes_, kAlignment);
  const int64_t pointer_bytes = RoundUp((input_rows_ + band_rows_) * sizeof(void*), kAlignment);
  TAILOR_TRY(program.environment.ReserveScratch(scratch_bytes_ + pointer_bytes + output_row_bytes_));
  if (finisher) TAILOR_TRY(finisher->Prepare(program));

  TAILOR_TRY(weights->Load());
  if (bias) TAILOR_TRY(bias->Load());
  parameters_vary_ = !weights->constant || (bias && !bias->constant);
  return parameters_vary_ ? Status() : LoadParameters();
}

Status DepthwiseStep::Run(Environment& environment) {
  if (parameters_vary_) TAILOR_TRY(LoadParameters());
  if (finisher) finisher->Begin();
  environment.pool.ParallelFor(output()->shape[0] * bands_, nanoseconds_, [&](int64_t first, int64_t end, int thread) {
    for (int64_t image = first / bands_, band = first % bands_; first < end; ++first) {
      RunBand(image, band, environment, thread);
      if (++band == bands_) band = 0, ++image;
    }
  });
  return {};
}

void DepthwiseStep::RunBand(int64_t image, int64_t band, Environment& environment, int thread) {
  const int64_t y = row_step_ == 1 ? band * band_rows_ : band / row_step_ * row_step_ * band_rows_ + band % row_step_;
  if (y >= output_height_) return;
  std::byte* scratch = environment.scratch(thread);
  auto** inputs = reinterpret_cast<std::byte**>(scratch + scratch_bytes_);
  std::byte** outputs = inputs + input_rows_;
  std::byte* spare_row = scratch + scratch_bytes_ + RoundUp((input_rows_ + band_rows_) * sizeof(void*), kAlignment);

  const int64_t input_height = input()->shape[1];
  for (int64_t i = 0; i < input_rows_; ++i) {
    const int64_t row = y * window.y.stride - window.y.padding + i * window.y.dilation;
    const bool inside = row >= 0 && row < input_height;
    inputs[i] = inside ? input()->data + (image * input_height + row) * input_row_bytes_ : padding_row_.data();
  }
  for (int64_t i = 0; i < band_rows_; ++i) {
    const int64_t row = y + i * window.y.dilation;
    outputs[i] = row < output_height_ ? output()->data + (image * output_height_ + row) * output_row_bytes_ : spare_row;
  }
  Convolve({inputs, outputs, scratch});
  for (int64_t i = 0; finisher && i < band_rows_ && outputs[i] != spare_row; ++i) {
    const int64_t length = output_width_ * channels_;
    finisher->Finish((image * output_height_ + y + i * window.y.dilation) * length, length, outputs[i], thread);
  }
}

}  // namespace tailor
