#include "tensorflow_lite/steps/convolution.h"

namespace tailor {
namespace {

class FloatConvolutionStep final : public ConvolutionStep {
 public:
  using ConvolutionStep::ConvolutionStep;
  bool CanRunRows() const override { return HasFixedRows(); }

 private:
  Status Choose(Program& program, Arithmetic& arithmetic) override {
    kernels_ = &kernels::Get<kernels::FloatProduct>(program.environment.isa);
    arithmetic = {kernels_->layout, kernels_->stage, sizeof(float)};
    arithmetic.finish_cost = 2;
    arithmetic.reads_unpacked = true;
    kernel = "float32 product";
    return {};
  }

  Status LoadParameters() override {
    bias_.resize(parameter_count());
    if (bias) ForEachColumn([&](int64_t parameter, int64_t channel) { bias_[parameter] = bias->as<float>()[channel]; });
    return {};
  }

  void Multiply(Block& block) const override { kernels_->multiply(block.product, {&bias_[block.parameter], clamp}); }

  const kernels::FloatProduct* kernels_ = nullptr;
  std::vector<float> bias_;
};

}  // namespace

std::unique_ptr<LinearStep> FloatConvolution(const Linear& linear) {
  return std::make_unique<FloatConvolutionStep>(linear);
}

}  // namespace tailor
