#include "tensorflow_lite/steps/depthwise.h"

#include "tensorflow_lite/steps/derive.h"

namespace tailor {

Status DepthwiseStep::Prepare(Program& program) {
  TAILOR_TRY(WidenWeights(program, weights));
  channels_ = output()->shape[3];
  input_width_ = input()->shape[2];
  output_width_ = output()->shape[2];
  output_height_ = output()->shape[1];
  input_height_ = input()->shape[1];
  // Vectors run along rows, so a single column is turned into one.
  const bool one_column = input_width_ == 1 && output_width_ == 1 && window.x.size == 1 && !window.x.padding;
  if (one_column && output_height_ > 1 && input()->type == DataType::kFloat32) {
    std::swap(input_width_, input_height_);
    std::swap(output_width_, output_height_);
    window = {{}, window.y};
  }
  multiplies = SaturatingProduct(output()->size(), int64_t{window.y.size} * window.x.size);
  TAILOR_TRY(Choose(program));

  row_step_ = band_rows_ > 1 ? Least(window.y.dilation, output_height_) : 1;
  bands_ = DivideUp(output_height_, band_rows_ * row_step_) * row_step_;
  band_rows = takes_short_bands_ ? Least(band_rows_, 4) * row_step_ : band_rows_ * row_step_;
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
  environment.pool.ParallelFor(output()->shape[0] * bands_, nanoseconds, [&](int64_t first, int64_t end, int thread) {
    for (int64_t image = first / bands_, band = first % bands_; first < end; ++first) {
      const int64_t y =
          row_step_ == 1 ? band * band_rows_ : band / row_step_ * row_step_ * band_rows_ + band % row_step_;
      RunBand(image, y, {input()->data + image * input_height_ * input_row_bytes_},
              {output()->data + image * output_height_ * output_row_bytes_}, output_height_,
              environment.scratch(thread), thread);
      if (++band == bands_) band = 0, ++image;
    }
  });
  return {};
}

bool DepthwiseStep::CanRunRows() const {
  return input()->shape[2] > 1 && weights->constant && (!bias || bias->constant);
}

void DepthwiseStep::RunRows(int64_t image, Rows input, Rows output, int64_t end, Environment& environment, int thread) {
  for (int64_t top = output.first; top < end; top += band_rows_ * row_step_) {
    for (int64_t y = top; y < top + row_step_; ++y)
      RunBand(image, y, input, output, end, environment.scratch(thread), thread);
  }
}

// The band whose first row is `y`, as far as it lies above `end`.
void DepthwiseStep::RunBand(int64_t image, int64_t y, Rows input, Rows output, int64_t end, std::byte* scratch,
                            int thread) {
  if (y >= end) return;
  auto** inputs = reinterpret_cast<std::byte**>(scratch + scratch_bytes_);
  std::byte** outputs = inputs + input_rows_;
  std::byte* spare_row = scratch + scratch_bytes_ + RoundUp((input_rows_ + band_rows_) * sizeof(void*), kAlignment);

  int64_t rows = 0;
  for (int64_t i = 0, row = y; i < band_rows_; ++i, row += window.y.dilation) {
    outputs[i] = row < end ? output.data + (row - output.first) * output_row_bytes_ : spare_row;
    rows += row < end;
  }
  const int64_t needed = (rows - 1) * window.y.stride + window.y.size;
  for (int64_t i = 0; i < input_rows_; ++i) {
    const int64_t row = y * window.y.stride - window.y.padding + i * window.y.dilation, slot = row - input.first;
    const bool inside = row >= 0 && row < input_height_ && i < needed;
    inputs[i] = inside ? input.data + (slot < input.period ? slot : slot - input.period) * input_row_bytes_
                       : padding_row_.data();
  }
  Convolve({inputs, outputs, scratch, rows});
  for (int64_t i = 0; finisher && i < rows; ++i) {
    const int64_t length = output_width_ * channels_;
    finisher->Finish((image * output_height_ + y + i * window.y.dilation) * length, length, outputs[i], thread);
  }
}

}  // namespace tailor
