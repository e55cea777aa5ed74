// Schedules a depthwise convolution, with one output channel for each input channel, in bands of output rows.
#pragma once

#include "tensorflow_lite/core/arithmetic.h"
#include "tensorflow_lite/steps/linear.h"

namespace tailor {

class DepthwiseStep : public LinearStep {
 public:
  explicit DepthwiseStep(const Linear& linear) : LinearStep(kDepthwise, linear) {}

  Status Prepare(Program& program) final;
  Status Run(Environment& environment) final;
  bool CanRunRows() const final;
  void RunRows(int64_t image, Rows input, Rows output, int64_t end, Environment& environment, int thread) final;

 protected:
  // What a band reads and writes. With a dilation its rows are that far apart, so that they share their input rows.
  struct Band {
    const std::byte* const* inputs;  // `input_rows_` of them; `padding_row_` outside the image
    std::byte* const* outputs;       // `band_rows_` of them; scratch past the last
    std::byte* scratch;
    int64_t rows;  // how many of the outputs are real
  };

  // Sets `band_rows_` (more than one only if CanShareRows), `input_rows_`, `scratch_bytes_` and `nanoseconds`.
  virtual Status Choose(Program& program) = 0;
  // Once if the weights and bias are constant, else on every run.
  virtual Status LoadParameters() = 0;
  virtual void Convolve(const Band& band) const = 0;

  bool takes_short_bands_ = false;  // Convolve computes only Band::rows

  bool CanShareRows() const { return window.y.dilation == 1 || window.y.stride == 1; }

  int64_t channels_ = 0, input_width_ = 0, output_width_ = 0, output_height_ = 0;
  int64_t band_rows_ = 1, input_rows_ = 0, scratch_bytes_ = 0;

 private:
  void RunBand(int64_t image, int64_t y, Rows input, Rows output, int64_t end, std::byte* scratch, int thread);

  Buffer padding_row_;
  int64_t input_height_ = 0, row_step_ = 1, bands_ = 0, input_row_bytes_ = 0, output_row_bytes_ = 0;
  bool parameters_vary_ = false;
};

}  // namespace tailor
