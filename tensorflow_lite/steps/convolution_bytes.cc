#include "tensorflow_lite/steps/convolution_bytes.h"

#include "tensorflow_lite/steps/requantization.h"

namespace tailor {
namespace {

class ByteConvolutionStep final : public ConvolutionStep {
 public:
  ByteConvolutionStep(const Linear& linear, const kernels::ByteProduct& (*kernels_for)(kernels::Isa))
      : ConvolutionStep(linear), kernels_for_(kernels_for) {}
  bool CanRunRows() const override { return HasFixedRows(); }

 private:
  Status Choose(Program& program, Arithmetic& arithmetic) override {
    kernels_ = &kernels_for_(program.environment.isa);
    const bool is_signed = input()->type == DataType::kInt8;
    const bool usable_as_stored =
        kernels_->layout.group >= 4 && is_signed == (kernels_->layout.activation_offset == 128);
    arithmetic = {kernels_->layout, kernels_->stage, 1, !usable_as_stored, is_signed};
    arithmetic.work_bytes_per_row = sizeof(int32_t);
    arithmetic.finish_cost = 4;
    weight_zero_point_ = SignedZeroPoint(*weights);
    kernel = "int8 product";
    return {};
  }

  Status LoadParameters() override {
    TAILOR_TRY(column_terms_.Allocate(parameter_count()));
    // Unsigned, since sums wrap around on the way to a result that fits.
    const uint32_t staged_zero = SignedZeroPoint(*input()) + 128 - kernels_->layout.activation_offset;
    const uint32_t zero_sum = static_cast<uint32_t>(packing_.taps * packing_.run) * weight_zero_point_;
    for (int64_t matrix = 0; matrix < packing_.matrices; ++matrix) {
      kernels_->sum_columns(WeightsOf(matrix), staged_zero, &column_terms_[matrix * packing_.padded_columns()]);
    }
    ForEachColumn([&](int64_t parameter, int64_t channel) {
      column_terms_[parameter] =
          (bias ? bias->as<uint32_t>()[channel] : 0) - column_terms_[parameter] + staged_zero * zero_sum;
    });
    if (output()->type == DataType::kInt32 || !scales_.empty()) return {};
    TAILOR_TRY(scales_.Allocate(parameter_count()));
    ForEachColumn([&](int64_t parameter, int64_t channel) { scales_[parameter] = SumScale(*this, channel); });
    requantization_ = RequantizationOf(*this);
    return {};
  }

  uint8_t PaddingByte(int64_t) const override { return static_cast<uint8_t>(input()->zero_point()); }

  void Multiply(Block& block) const override {
    int32_t* row_terms = weight_zero_point_ ? reinterpret_cast<int32_t*>(block.work) : nullptr;
    if (row_terms) kernels_->sum_rows(block.product, packing_.run, -weight_zero_point_, row_terms);
    kernels_->multiply(block.product, {&column_terms_[block.parameter], row_terms,
                                       scales_.empty() ? nullptr : &scales_[block.parameter], requantization_});
  }

  const kernels::ByteProduct& (*kernels_for_)(kernels::Isa);
  const kernels::ByteProduct* kernels_ = nullptr;
  int32_t weight_zero_point_ = 0;
  Array<int32_t> column_terms_;
  Array<float> scales_;
  kernels::Requantization requantization_{};
};

}  // namespace

std::unique_ptr<LinearStep> ByteConvolution(const Linear& linear,
                                            const kernels::ByteProduct& (*kernels_for)(kernels::Isa)) {
  return std::make_unique<ByteConvolutionStep>(linear, kernels_for);
}

}  // namespace tailor
