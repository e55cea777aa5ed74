// Float activations with 8-bit weights. An image is quantized as a whole before the blocks run, since its pixels meet
// in one sum. A matrix is quantized row by row, by the block that needs the row.
#include "tensorflow_lite/kernels/dynamic.h"
#include "tensorflow_lite/steps/convolution.h"
#include "tensorflow_lite/steps/pieces.h"
#include "tensorflow_lite/steps/requantization.h"

namespace tailor {
namespace {

class DynamicConvolutionStep final : public ConvolutionStep {
 public:
  using ConvolutionStep::ConvolutionStep;

 private:
  Status Choose(Program& program, Arithmetic& arithmetic) override {
    sums_ = &kernels::Get<kernels::SumProduct>(program.environment.isa);
    kernels_ = &kernels::Get<kernels::DynamicKernels>(program.environment.isa);
    is_unsigned_ = sums_->layout.activation_offset == 0;
    widens_ = sums_->layout.group == 2;
    kernel = "dynamic-range product";
    if (kind != kConvolution) {
      TAILOR_REQUIRE(channels_ < INT32_MAX / 4, "its rows are too long");
      arithmetic = {sums_->layout, sums_->stage, sizeof(float)};
      // A scale, the bytes, the words that they may be widened to, and room for widening to overrun.
      arithmetic.work_bytes_per_row = static_cast<int>(sizeof(kernels::RowScale) + 3 * channels_ + 3 * kAlignment);
      return {};
    }
    arithmetic = {sums_->layout, sums_->stage, 1, widens_, !is_unsigned_};
    image_scales_.resize(images_);
    image_size_ = input()->size() / images_;
    image_rows_ = output()->size() / images_ / output_channels_;
    const int threads = program.environment.pool.ThreadsFor(QuantizingNanoseconds());
    image_parts_ = images_ % threads ? threads : 1;
    ranges_.resize(images_ * image_parts_);
    quantized_ = program.NewValue(DataType::kUInt8, input()->shape);
    outputs.push_back(quantized_);
    return {};
  }

  Status LoadParameters() override {
    column_sums_.resize(parameter_count());
    column_scales_.resize(parameter_count());
    bias_.resize(parameter_count());
    zeros_.resize(packing_.padded_columns());
    for (int64_t matrix = 0; matrix < packing_.matrices; ++matrix) {
      sums_->sum_columns(WeightsOf(matrix), &column_sums_[matrix * packing_.padded_columns()]);
    }
    ForEachColumn([&](int64_t parameter, int64_t channel) {
      column_scales_[parameter] = WeightScale(*weights, channel);
      bias_[parameter] = bias ? bias->as<float>()[channel] : 0;
    });
    return {};
  }

  int64_t QuantizingNanoseconds() const { return input()->size() / sums_->layout.lanes; }

  const std::byte* BeginRun(Environment& environment) override {
    if (!quantized_) return input()->data;
    const float* values = input()->as<float>();
    const int64_t part_size = DivideUp(image_size_, image_parts_);
    const auto for_each_part = [&](const auto& visit) {
      environment.pool.ParallelFor(ranges_.size(), QuantizingNanoseconds(), [&](int64_t part, int64_t end, int) {
        for (; part < end; ++part) {
          const int64_t image = part / image_parts_, start = Least(part % image_parts_ * part_size, image_size_);
          visit(part, image, image * image_size_ + start, Least(part_size, image_size_ - start));
        }
      });
    };
    if (image_parts_ > 1) {
      for_each_part([&](int64_t part, int64_t, int64_t start, int64_t count) {
        ranges_[part] = kernels_->find_range(values + start, count);
      });
    }
    for_each_part([&](int64_t part, int64_t image, int64_t start, int64_t count) {
      const kernels::Range range = image_parts_ > 1 ? RangeOfParts(image) : kernels_->find_range(values + start, count);
      const kernels::RowScale scale =
          kernels_->quantize(values + start, count, range, is_unsigned_, quantized_->data + start);
      if (part == image * image_parts_) image_scales_[image] = scale;
    });
    return quantized_->data;
  }

  kernels::Range RangeOfParts(int64_t image) const {
    kernels::Range whole;
    for (int64_t part = image * image_parts_; part < (image + 1) * image_parts_; ++part) {
      if (ranges_[part].min < whole.min) whole.min = ranges_[part].min;
      if (ranges_[part].max > whole.max) whole.max = ranges_[part].max;
    }
    return whole;
  }

  uint8_t PaddingByte(int64_t image) const override {
    return static_cast<uint8_t>(image_scales_[image].zero_point + (is_unsigned_ ? 128 : 0));
  }

  // Replaces a block's float rows by quantized ones in its scratch, and returns their scales.
  const kernels::RowScale* QuantizeRows(Block& block) const {
    kernels::Product& product = block.product;
    auto* scales = reinterpret_cast<kernels::RowScale*>(block.work);
    std::byte* bytes = block.work + RoundUp(product.rows * sizeof *scales, kAlignment);
    const size_t length = channels_, count = product.rows * length;
    kernels_->quantize_rows({reinterpret_cast<const float*>(product.input), product.rows, length, is_unsigned_, bytes},
                            scales);
    product.input = bytes;
    if (widens_) {
      std::byte* words = bytes + RoundUp(count, kAlignment);
      sums_->stage({.input = bytes, .rows = 1, .count = count, .output = words, .is_signed = !is_unsigned_});
      product.input = words;
    }
    return scales;
  }

  void Multiply(Block& block) const override {
    const kernels::RowScale* row_scales = quantized_ ? nullptr : QuantizeRows(block);
    ForEachPiece(block.product, packing_, [&](kernels::Product piece, size_t column) {
      piece.output += column * sizeof(float);
      sums_->multiply(piece, {zeros_.data()});
      const int64_t parameter = block.parameter + column;
      kernels::Dequantizing job{piece.output,
                                piece.rows,
                                piece.columns,
                                piece.output_stride,
                                row_scales,
                                row_scales ? 1u : 0u,
                                is_unsigned_ ? 128 : 0,
                                &column_sums_[parameter],
                                &column_scales_[parameter],
                                {&bias_[parameter], clamp}};
      if (row_scales) return kernels_->dequantize(job);
      // The rows of a pointwise convolution may belong to several images.
      const int64_t end = block.first_row + piece.rows;
      for (int64_t row = block.first_row, image = row / image_rows_; row < end; row += job.rows, ++image) {
        job.rows = Least(end, (image + 1) * image_rows_) - row;
        job.row_scales = &image_scales_[image];
        kernels_->dequantize(job);
        job.data += job.rows * job.stride;
      }
    });
  }

  const kernels::SumProduct* sums_ = nullptr;
  const kernels::DynamicKernels* kernels_ = nullptr;
  bool is_unsigned_ = false, widens_ = false;
  std::vector<int32_t> column_sums_, zeros_;
  std::vector<float> column_scales_, bias_;

  // For images.
  Value* quantized_ = nullptr;
  int64_t image_size_ = 0, image_rows_ = 0, image_parts_ = 1;
  std::vector<kernels::Range> ranges_;
  std::vector<kernels::RowScale> image_scales_;
};

}  // namespace

std::unique_ptr<LinearStep> DynamicConvolution(const Linear& linear) {
  return std::make_unique<DynamicConvolutionStep>(linear);
}

}  // namespace tailor
