#include "tensorflow_lite/kernels/product_narrow.h"
#include "tensorflow_lite/steps/convolution.h"

namespace tailor {
namespace {

class FloatConvolutionStep final : public ConvolutionStep {
 public:
  using ConvolutionStep::ConvolutionStep;
  bool CanRunRows() const override { return HasFixedRows(); }

 private:
  Status Choose(Program& program, Arithmetic& arithmetic) override {
    const auto& product = kernels::Get<kernels::FloatProduct>(program.environment.isa);
    narrow_ = &kernels::Get<kernels::NarrowProduct>(program.environment.isa);
    multiply_ = product.multiply;
    arithmetic = {product.layout, product.stage, sizeof(float)};
    arithmetic.finish_cost = 2;
    arithmetic.reads_unpacked = true;
    kernel = "float32 product";
    return {};
  }

  // The narrow kernels' loads are unaligned, and their sums must be added up across lanes.
  bool PrefersPlainWeights(double packed_cost, int64_t rows) override {
    const double depth = packing_.taps * DivideUp(packing_.run, packing_.lanes);
    if (!weights->constant) packed_cost += 1.0 * packing_.padded_columns() * packing_.taps * packing_.run / rows;
    const double singly = packing_.columns * (3 * depth + 16);
    const double together = Most(packing_.columns + (packing_.columns == 3), packing_.lanes / rows) * (1.5 * depth + 7);
    const bool few_columns = packing_.columns <= narrow_->kMostColumns && together < singly;
    if ((few_columns ? together : singly) >= packed_cost) return false;
    multiply_ = few_columns ? narrow_->few_columns : narrow_->one_by_one;
    kernel = "float32 narrow product";
    return true;
  }

  Status LoadParameters() override {
    TAILOR_TRY(bias_.Allocate(parameter_count()));
    if (bias) ForEachColumn([&](int64_t parameter, int64_t channel) { bias_[parameter] = bias->as<float>()[channel]; });
    return {};
  }

  void Multiply(Block& block) const override { multiply_(block.product, {&bias_[block.parameter], clamp}); }

  void (*multiply_)(const kernels::Product&, const kernels::FloatFinish&) = nullptr;
  const kernels::NarrowProduct* narrow_ = nullptr;
  Array<float> bias_;
};

}  // namespace

std::unique_ptr<LinearStep> FloatConvolution(const Linear& linear) {
  return std::make_unique<FloatConvolutionStep>(linear);
}

}  // namespace tailor
