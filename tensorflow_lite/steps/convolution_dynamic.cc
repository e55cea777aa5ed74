// Float activations with 8-bit weights. Each row of a matrix is quantized over its own range, and each image over the
// range of all its pixels. A block quantizes the rows that it needs, unless windows overlap: then images go first.
#include "tensorflow_lite/kernels/dynamic.h"
#include "tensorflow_lite/steps/convolution.h"
#include "tensorflow_lite/steps/requantization.h"

namespace tailor {
namespace {

class DynamicConvolutionStep final : public ConvolutionStep {
 public:
  using ConvolutionStep::ConvolutionStep;

 private:
  Status Choose(Program& program, Arithmetic& arithmetic) override {
    product_ = &kernels::Get<kernels::DynamicProduct>(program.environment.isa);
    kernels_ = &kernels::Get<kernels::DynamicKernels>(program.environment.isa);
    is_unsigned_ = product_->layout.activation_offset == 0;
    widens_ = product_->layout.group == 2;
    kernel = "dynamic-range product";

    const bool is_image = kind == kConvolution;
    const bool pointwise =
        !is_image || (packing_.taps * packing_.run == channels_ && packing_.matrices == 1 && window.y.stride == 1 &&
                      window.x.stride == 1 && !window.y.padding && !window.x.padding &&
                      input()->size() / channels_ == output()->size() / output_channels_);
    if (is_image && !(pointwise && input()->size() == images_ * channels_))
      TAILOR_TRY(SplitImages(program.environment.pool));
    if (pointwise) {
      TAILOR_REQUIRE(channels_ < INT32_MAX / 4, "its rows are too long");
      arithmetic = {product_->layout, product_->stage, sizeof(float)};
      // The bytes, the words that they may be widened to, and room for widening to overrun.
      arithmetic.work_bytes_per_row = static_cast<int>(3 * channels_ + 3 * kAlignment);
    } else {
      arithmetic = {product_->layout, product_->stage, 1, widens_, !is_unsigned_};
      arithmetic.images_apart = true;
      quantized_ = program.NewValue(DataType::kUInt8, input()->shape);
      outputs.push_back(quantized_);
    }
    arithmetic.work_bytes_per_row += sizeof(kernels::RowScale);
    return {};
  }

  Status SplitImages(const ThreadPool& pool) {
    TAILOR_TRY(image_scales_.Allocate(images_));
    image_size_ = input()->size() / images_;
    image_rows_ = output()->size() / images_ / output_channels_;
    pass_nanoseconds_ = input()->size() / product_->layout.lanes / 2;
    const int threads = pool.threads();
    image_parts_ = images_ % threads ? threads : 1;
    return ranges_.Allocate(images_ * image_parts_);
  }

  Status LoadParameters() override {
    TAILOR_TRY(column_sums_.Allocate(parameter_count()));
    TAILOR_TRY(column_scales_.Allocate(parameter_count()));
    TAILOR_TRY(excess_.Allocate(parameter_count()));
    TAILOR_TRY(bias_.Allocate(parameter_count()));
    for (int64_t matrix = 0; matrix < packing_.matrices; ++matrix) {
      const int64_t first = matrix * packing_.padded_columns();
      product_->sum_columns(WeightsOf(matrix), 1, &column_sums_[first]);
      if (product_->layout.has_excess) product_->sum_columns(WeightsOf(matrix), 0, &excess_[first]);
    }
    ForEachColumn([&](int64_t parameter, int64_t channel) {
      column_sums_[parameter] -= excess_[parameter];
      column_scales_[parameter] = WeightScale(*weights, channel);
      bias_[parameter] = bias ? bias->as<float>()[channel] : 0;
    });
    return {};
  }

  const std::byte* BeginRun(Environment& environment) override {
    if (ranges_.empty()) return input()->data;
    const float* values = input()->as<float>();
    const int64_t part_size = DivideUp(image_size_, image_parts_);
    const auto for_each_part = [&](const auto& visit) {
      environment.pool.ParallelFor(ranges_.size(), pass_nanoseconds_, [&](int64_t part, int64_t end, int) {
        for (; part < end; ++part) {
          const int64_t image = part / image_parts_, start = Least(part % image_parts_ * part_size, image_size_);
          visit(part, image, image * image_size_ + start, Least(part_size, image_size_ - start));
        }
      });
    };
    for_each_part([&](int64_t part, int64_t, int64_t start, int64_t count) {
      ranges_[part] = kernels_->find_range(values + start, count);
    });
    if (!quantized_) return input()->data;
    for_each_part([&](int64_t part, int64_t image, int64_t start, int64_t count) {
      const kernels::RowScale scale =
          kernels_->quantize(values + start, count, RangeOfImage(image), is_unsigned_, quantized_->data + start);
      if (part == image * image_parts_) image_scales_[image] = scale;
    });
    return quantized_->data;
  }

  kernels::Range RangeOfImage(int64_t image) const {
    kernels::Range whole;
    for (int64_t part = image * image_parts_; part < (image + 1) * image_parts_; ++part) {
      if (ranges_[part].min < whole.min) whole.min = ranges_[part].min;
      if (ranges_[part].max > whole.max) whole.max = ranges_[part].max;
    }
    return whole;
  }

  uint8_t PaddingByte(int64_t image) const override { return static_cast<uint8_t>(image_scales_[image].zero_point); }

  // Replaces a block's float rows by quantized ones at `bytes`.
  void QuantizeRows(Block& block, std::byte* bytes, kernels::RowScale* scales) const {
    kernels::Product& product = block.product;
    const auto* values = reinterpret_cast<const float*>(product.input);
    const size_t length = channels_, count = product.rows * length;
    if (ranges_.empty()) {
      kernels_->quantize_rows({values, product.rows, length, is_unsigned_, bytes}, scales);
    } else {
      for (size_t row = 0, image = block.first_row / image_rows_; row < product.rows; ++image) {
        const size_t end = Least(product.rows, (image + 1) * image_rows_ - block.first_row);
        const kernels::RowScale scale = kernels_->quantize(values + row * length, (end - row) * length,
                                                           RangeOfImage(image), is_unsigned_, bytes + row * length);
        while (row < end) scales[row++] = scale;
      }
    }
    product.input = bytes;
    if (!widens_) return;
    std::byte* words = bytes + RoundUp(count, kAlignment);
    product_->stage({.input = bytes, .rows = 1, .count = count, .output = words, .is_signed = !is_unsigned_});
    product.input = words;
  }

  void Multiply(Block& block) const override {
    auto* scales = reinterpret_cast<kernels::RowScale*>(block.work);
    const size_t rows = block.product.rows;
    if (quantized_) {
      const kernels::RowScale scale = image_scales_[block.image];
      for (size_t row = 0; row < rows; ++row) scales[row] = scale;
    } else {
      QuantizeRows(block, block.work + RoundUp(rows * sizeof *scales, kAlignment), scales);
    }
    const int64_t column = block.parameter;
    product_->multiply(
        block.product,
        {scales, &column_sums_[column], &excess_[column], &column_scales_[column], {&bias_[column], clamp}});
  }

  const kernels::DynamicProduct* product_ = nullptr;
  const kernels::DynamicKernels* kernels_ = nullptr;
  bool is_unsigned_ = false, widens_ = false;
  Array<int32_t> column_sums_, excess_;
  Array<float> column_scales_, bias_;

  // For images of more than one pixel.
  Array<kernels::Range> ranges_;  // of each thread's part
  int64_t image_size_ = 0, image_rows_ = 0, image_parts_ = 1, pass_nanoseconds_ = 0;
  // For those that are quantized first.
  Value* quantized_ = nullptr;
  Array<kernels::RowScale> image_scales_;
};

}  // namespace

std::unique_ptr<LinearStep> DynamicConvolution(const Linear& linear) {
  return std::make_unique<DynamicConvolutionStep>(linear);
}

}  // namespace tailor
