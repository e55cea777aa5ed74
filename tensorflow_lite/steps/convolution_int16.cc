// int16 activations. The product runs over parts of the depth that are short enough for its 32-bit sums.
#include "tensorflow_lite/steps/convolution.h"
#include "tensorflow_lite/steps/int16_scaling.h"

namespace tailor {
namespace {

// The sum of int16 values times unsigned bytes fits 32 bits up to this depth.
constexpr int64_t kExactSplitDepth = 256;
constexpr size_t kCachedSums = 4096;  // a block with more goes a panel at a time

class Int16ConvolutionStep final : public ConvolutionStep {
 public:
  explicit Int16ConvolutionStep(const Linear& linear)
      : ConvolutionStep(linear), scaling_(linear.rounding), split_weights_(linear.split_weights) {}

 private:
  Status Choose(Program& program, Arithmetic& arithmetic) override {
    product_ = &kernels::Get<kernels::Int16Product>(program.environment.isa);
    wide_ = &kernels::Get<kernels::WideSumKernels>(program.environment.isa);
    const int64_t exact_depth = split_weights_ ? kExactSplitDepth : kernels::kExactInt16Depth;
    part_run_ = 2 * RoundUp(Least(packing_.run, exact_depth), 2);
    part_taps_ = Most(1, exact_depth / packing_.run);
    in_parts_ = split_weights_ || packing_.taps * packing_.run > exact_depth;
    arithmetic = {product_->layout, product_->stage, sizeof(int16_t)};
    arithmetic.work_bytes_per_result = sizeof(int32_t) + (in_parts_ ? sizeof(double) : 0);
    arithmetic.work_bytes_per_row = sizeof(int32_t);
    kernel = "int16 product";
    return {};
  }

  Status LoadParameters() override {
    if (zeros_.empty() || bias) TAILOR_TRY(scaling_.Load(*this, output_channels_));
    TAILOR_TRY(zeros_.Allocate(packing_.padded_columns()));
    return {};
  }

  // Low bytes are stored less 128, which these terms give back.
  const int32_t* LowByteTerms(const kernels::Product& part, size_t length, int32_t* terms) const {
    for (size_t row = 0; row < part.rows; ++row) {
      const auto* values = reinterpret_cast<const int16_t*>(part.input + part.row_offsets[row]);
      int32_t sum = 0;
      for (size_t i = 0; i < length; ++i) sum += values[i];
      terms[row] = 128 * sum;
    }
    return terms;
  }

  // Leaves the last part's sums in the work area, and any others added up after them.
  void Sum(const kernels::Product& whole, std::byte* work, kernels::Rescaling& job) const {
    const size_t count = whole.rows * job.pitch;
    auto* sums = reinterpret_cast<int32_t*>(work);
    auto* totals = reinterpret_cast<double*>(sums + count);
    const auto carry = [&](double factor) {
      wide_->accumulate(sums, count, factor, job.totals, totals);
      job.totals = totals;
    };
    job.sums = sums;
    kernels::Product part = whole;
    part.columns = job.pitch;
    part.output = work;
    part.output_stride = job.pitch * sizeof *sums;
    for (size_t tap = 0; tap < whole.taps; tap += part_taps_) {
      for (size_t start = 0; start < whole.run; start += part_run_) {
        if (tap || start) carry(1);
        part.input = whole.input + start;
        part.tap_offsets = whole.tap_offsets + tap;
        part.taps = Least(part_taps_, whole.taps - tap);
        part.run = Least(part_run_, whole.run - start);
        part.first_group = (tap * whole.run + start) / 4;
        const int32_t* row_terms = nullptr;
        if (split_weights_) {
          part.weights = whole.weights + packing_.matrices / 2 * packing_.matrix_bytes();
          product_->multiply(part, {zeros_.data()});
          carry(256);
          part.weights = whole.weights;
          row_terms = LowByteTerms(part, Least(part.run / 2, packing_.run - start / 2),
                                   reinterpret_cast<int32_t*>(totals + count));
        }
        product_->multiply(part, {zeros_.data(), row_terms});
      }
    }
  }

  void Multiply(Block& block) const override {
    const kernels::Product& whole = block.product;
    const size_t width =
        whole.rows * whole.columns <= kCachedSums ? whole.columns : whole.panel_vectors * packing_.lanes;
    kernels::Product piece = whole;
    for (size_t column = 0; column < whole.columns; column += width) {
      piece.weights = whole.weights + column * packing_.group * whole.depth_groups;
      piece.columns = Least(width, whole.columns - column);
      kernels::Rescaling job = scaling_.From(block.channel + column);
      job.rows = piece.rows;
      job.columns = piece.columns;
      job.pitch = RoundUp(piece.columns, packing_.lanes);
      job.output = piece.output + column * sizeof(int16_t);
      job.output_stride = piece.output_stride;
      Sum(piece, block.work, job);
      wide_->rescale(job);
    }
  }

  const kernels::Int16Product* product_ = nullptr;
  const kernels::WideSumKernels* wide_ = nullptr;
  Int16Scaling scaling_;
  const bool split_weights_;
  bool in_parts_ = false;
  size_t part_taps_ = 0, part_run_ = 0;  // the run in bytes
  Array<int32_t> zeros_;
};

}  // namespace

std::unique_ptr<LinearStep> Int16Convolution(const Linear& linear) {
  return std::make_unique<Int16ConvolutionStep>(linear);
}

}  // namespace tailor
