#include "tensorflow_lite/kernels/depthwise.h"
#include "tensorflow_lite/steps/depthwise.h"
#include "tensorflow_lite/steps/depthwise_sliding.h"
#include "tensorflow_lite/steps/requantization.h"

namespace tailor {
namespace {

constexpr int64_t kTileBytes = 20 << 10;  // of interleaved input, to stay in the first-level cache
constexpr int64_t kOverrun = 64;          // lanes that interleaving may write past a row
constexpr int64_t kSlidingRows = 16;      // of input; more would crowd one another out of the cache

class Int8DepthwiseStep final : public DepthwiseStep {
 public:
  using DepthwiseStep::DepthwiseStep;

 private:
  Status Choose(Program& program) override {
    kernels_ = &kernels::Get<kernels::Int8DepthwiseKernels>(program.environment.isa);
    const int64_t lanes = kernels_->layout.lanes, group = kernels_->layout.group;
    if (sliding_.Choose(*this, program.environment.isa, kernels_->layout)) return ChooseSlidingBands(program);
    groups_ = DivideUp(window.y.size, group);
    // A second output row comes free of interleaving if the groups have room for the rows that it adds.
    band_rows_ = CanShareRows() && output_height_ > window.y.dilation &&
                         window.y.size + int64_t{window.y.stride} <= groups_ * group
                     ? 2
                     : 1;
    input_rows_ = groups_ * group;
    // Less their zero point, weights may need nine bits: then each is a sum of several bytes, and its tap is repeated.
    const int32_t zero_point = SignedZeroPoint(*weights);
    parts_ = group == 2 || zero_point == 0 ? 1 : zero_point == -128 ? 3 : 2;
    nanoseconds = output()->size() / lanes * (groups_ * window.x.size * parts_ + 3) / 6;
    kernel = "int8 depthwise";

    // With a stride, vectors cannot span pixels; if the channels do not fill them, results are closed up afterwards.
    result_channels_ = window.x.stride == 1 ? channels_ : RoundUp(channels_, lanes);
    const int64_t widest = Most(Most(4, Reach(window.x, 1)), kTileBytes / (4 * groups_ * channels_) / window.x.stride);
    tile_width_ = DivideUp(output_width_, DivideUp(output_width_, widest));
    const int64_t row_lanes = SaturatingProduct(Reach(window.x, tile_width_), channels_);
    TAILOR_REQUIRE(SaturatingProduct(row_lanes, groups_) < INT32_MAX / 8, "its window is too large");
    group_lanes_ = RoundUp(row_lanes + kOverrun, 16);
    scratch_bytes_ = 4 * groups_ * group_lanes_ + band_rows_ * tile_width_ * result_channels_;

    const int64_t length = tile_width_ * result_channels_;
    TAILOR_TRY(vectors_.Allocate(RoundUp(DivideUp(length, lanes), 4)));
    for (int64_t v = 0, pixel = 0, channel = 0; v * lanes < length; ++v) {
      vectors_[v] = {static_cast<int32_t>(pixel * window.x.stride * channels_ + channel),
                     static_cast<int32_t>(channel)};
      for (channel += lanes; channel >= result_channels_; channel -= result_channels_) ++pixel;
    }
    TAILOR_TRY(tap_offsets_.Allocate(groups_ * window.x.size * parts_));
    for (int64_t tap = 0; tap < tap_offsets_.size(); ++tap) {
      const int64_t position = tap / parts_;
      tap_offsets_[tap] =
          position / window.x.size * group_lanes_ + position % window.x.size * window.x.dilation * channels_;
    }
    pitch_ = RoundUp(channels_ + (channels_ % lanes ? lanes : 0), lanes);
    requantization_ = RequantizationOf(*this);
    return parameters_.Allocate(SaturatingProduct((tap_offsets_.size() * band_rows_ + 2) * 4, pitch_));
  }

  Status ChooseSlidingBands(Program& program) {
    kernel = "int8 sliding depthwise";
    takes_short_bands_ = true;
    TAILOR_TRY(sliding_.LayOutColumns(*this, kernels_->layout));
    nanoseconds = output()->shape.Product(0, 2) * sliding_.columns() * (window.y.size + window.y.stride);
    const int64_t rows = DivideUp(output_height_, window.y.dilation);
    const int threads = by_rows || output()->shape[0] > 1 ? 1 : program.environment.pool.ThreadsFor(nanoseconds);
    band_rows_ = DivideUp(rows, RoundUp(DivideUp(rows, kSlidingRows / window.y.stride), threads));
    if (by_rows) band_rows_ = Least(rows, kSlidingRows / window.y.stride);
    input_rows_ = (band_rows_ - 1) * window.y.stride + window.y.size;
    return {};
  }

  // Rows of `pitch_` lanes: the terms, the scales, then the weights.
  Status LoadParameters() override {
    if (sliding_.chosen()) return sliding_.LoadParameters(*this);
    std::memset(parameters_.data(), 0, parameters_.size());
    auto* terms = parameters_.as<uint32_t>();
    for (int64_t channel = 0; channel < channels_; ++channel) {
      terms[channel] = bias ? bias->as<uint32_t>()[channel] : 0;
      parameters_.as<float>()[pitch_ + channel] = SumScale(*this, channel);
    }
    for (int64_t y = 0; y < window.y.size; ++y) {
      for (int64_t x = 0; x < window.x.size; ++x) PlaceTap(y, x, terms);
    }
    for (uint32_t* row = terms; row < terms + parameters_.size() / 4; row += pitch_) {
      for (int64_t i = channels_; i < pitch_; ++i) std::memcpy(row + i, row + i - channels_, 4);
    }
    return {};
  }

  void PlaceTap(int64_t y, int64_t x, uint32_t* terms) const {
    const int group = kernels_->layout.group, bits = 32 / group, largest = (1 << (bits - 1)) - 1;
    const uint32_t staged_zero = SignedZeroPoint(*input()) + 128 - kernels_->layout.activation_offset;
    const uint8_t* stored = weights->as<uint8_t>() + (y * window.x.size + x) * channels_;
    const int32_t flip = weights->type == DataType::kInt8 ? 0x80 : 0, zero = SignedZeroPoint(*weights) + 128;
    const int64_t channels = channels_;
    for (int64_t channel = 0; channel < channels; ++channel)
      terms[channel] -= staged_zero * ((stored[channel] ^ flip) - zero);
    for (int64_t row = 0; row < band_rows_; ++row) {
      const int64_t input_row = y + row * window.y.stride;
      const int shift = static_cast<int>(input_row % group * bits);
      for (int part = 0; part < parts_; ++part) {
        uint32_t* lanes =
            terms + (2 + ((input_row / group * window.x.size + x) * parts_ + part) * band_rows_ + row) * pitch_;
        // The first n parts together hold as much of the weight as n bytes can.
        const auto held = [largest](int32_t weight, int n) {
          return Most(Least(weight, n * largest), -n * (largest + 1));
        };
        for (int64_t channel = 0; channel < channels; ++channel) {
          const int32_t weight = (stored[channel] ^ flip) - zero;
          lanes[channel] |= (static_cast<uint32_t>(held(weight, part + 1) - held(weight, part)) & (2 * largest + 1))
                            << shift;
        }
      }
    }
  }

  void Convolve(const Band& band) const override {
    if (sliding_.chosen()) return sliding_.Convolve(band.inputs, band.outputs, band.rows);
    auto* interleaved = reinterpret_cast<int32_t*>(band.scratch);
    kernels::Int8DepthwiseTile tile{vectors_.data(),
                                    interleaved,
                                    tap_offsets_.data(),
                                    static_cast<size_t>(tap_offsets_.size()),
                                    parameters_.as<int32_t>() + 2 * pitch_,
                                    parameters_.as<int32_t>(),
                                    parameters_.as<float>() + pitch_,
                                    static_cast<size_t>(pitch_),
                                    requantization_};
    kernels::Interleaving rows{.padding = static_cast<uint8_t>(input()->zero_point()),
                               .is_signed = input()->type == DataType::kInt8};
    const bool gaps = result_channels_ != channels_;
    for (int64_t x = 0; x < output_width_; x += tile_width_) {
      const int64_t pixels = Least(tile_width_, output_width_ - x);
      const Overlap across(x * window.x.stride - window.x.padding, Reach(window.x, pixels), input_width_);
      rows.offset = across.inside ? across.first * channels_ : 0;
      rows.before = across.before * channels_;
      rows.count = across.inside * channels_;
      rows.after = across.after * channels_;
      for (int64_t group = 0; group < groups_; ++group) {
        rows.rows = band.inputs + group * kernels_->layout.group;
        rows.output = interleaved + group * group_lanes_;
        kernels_->interleave(rows);
      }
      tile.length = pixels * result_channels_;
      for (int64_t row = 0; row < band_rows_; ++row) {
        tile.outputs[row] =
            gaps ? band.scratch + 4 * groups_ * group_lanes_ + row * tile.length : band.outputs[row] + x * channels_;
      }
      kernels_->convolve[band_rows_ - 1](tile);
      for (int64_t row = 0; gaps && row < band_rows_; ++row)
        CloseUp(tile.outputs[row], pixels, band.outputs[row] + x * channels_);
    }
  }

  void CloseUp(const std::byte* results, int64_t pixels, std::byte* output) const {
    const int64_t channels = channels_, step = result_channels_;
    for (const std::byte* end = output + pixels * channels; output < end; output += channels, results += step) {
      if (channels % 8) {
        std::memcpy(output, results, channels);
        continue;
      }
      for (int64_t i = 0; i < channels; i += 8) std::memcpy(output + i, results + i, 8);
    }
  }

  const kernels::Int8DepthwiseKernels* kernels_ = nullptr;
  int64_t groups_ = 0, parts_ = 1, result_channels_ = 0, tile_width_ = 0, group_lanes_ = 0, pitch_ = 0;
  Array<kernels::Int8DepthwiseTile::Vector> vectors_;
  Array<int32_t> tap_offsets_;
  Buffer parameters_;
  SlidingPlan sliding_;
  kernels::Requantization requantization_{};
};

}  // namespace

std::unique_ptr<LinearStep> Int8Depthwise(const Linear& linear) { return std::make_unique<Int8DepthwiseStep>(linear); }

}  // namespace tailor
