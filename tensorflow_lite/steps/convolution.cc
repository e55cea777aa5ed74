#include "tensorflow_lite/steps/convolution.h"

namespace tailor {
namespace {

const char* KindOf(const Linear& linear) {
  if (!linear.pairs.empty()) return LinearStep::kMatrixProduct;
  return linear.weights->rank() == 4 ? LinearStep::kConvolution : LinearStep::kFullyConnected;
}

}  // namespace

ConvolutionStep::ConvolutionStep(const Linear& linear) : LinearStep(KindOf(linear), linear) {}

ConvolutionStep::~ConvolutionStep() = default;

const std::byte* ConvolutionStep::BeginRun(Environment&) { return input()->data; }

bool ConvolutionStep::PrefersPlainWeights(double, int64_t) { return false; }

uint8_t ConvolutionStep::PaddingByte(int64_t) const { return 0; }

bool ConvolutionStep::HasFixedRows() const {
  // A column of pixels would be turned into a row.
  return kind == kConvolution && input()->shape[2] > 1 && weights->constant && (!bias || bias->constant);
}

kernels::Product ConvolutionStep::WeightsOf(int64_t matrix) const {
  kernels::Product product = product_;
  product.weights = packed_weights() + matrix * matrix_bytes_;
  return product;
}

Status ConvolutionStep::Run(Environment& environment) {
  if (packed_now_ && packed_now_ != weights) {
    environment.pool.ParallelFor(packing_.matrices, packed_now_->bytes / 16, [&](int64_t first, int64_t end, int) {
      packing_.Pack(weights->data, packed_now_->data, first, end);
    });
  }
  if (parameters_vary_) TAILOR_TRY(LoadParameters());
  if (finisher) finisher->Begin();
  const std::byte* source = BeginRun(environment);
  const int64_t tasks = column_parts_ * images_ * blocks_.height * blocks_.width;
  if (tasks == 1 && pairs.empty()) {
    RunBlock({0, 0, 0, output_, {const_cast<std::byte*>(source)}, {output()->data}}, environment.scratch(0), 0);
    return {};
  }
  environment.pool.ParallelFor(tasks, nanoseconds, [&](int64_t first, int64_t end, int thread) {
    RunTasks(source, first, end, environment, thread);
  });
  return {};
}

void ConvolutionStep::RunTasks(const std::byte* input, int64_t first, int64_t end, Environment& environment,
                               int thread) {
  const int64_t image_bytes = input_.height * input_.width * channels_ * arithmetic_.input_size;
  const int64_t output_row_bytes = output_row_ * result_bytes_;
  int64_t rest = first;
  const auto take = [&rest](int64_t count) { return std::exchange(rest, rest / count) % count; };
  Place place{};
  place.x = take(blocks_.width) * block_.width;
  place.y = take(blocks_.height) * block_.height;
  place.image = take(images_);
  place.first_column = rest * part_columns_;
  for (; first < end; ++first) {
    const Linear::Pair pair = pairs.empty() ? Linear::Pair{static_cast<int32_t>(place.image), 0} : pairs[place.image];
    place.size = {Least(block_.height, output_.height - place.y), Least(block_.width, output_.width - place.x)};
    place.input = {const_cast<std::byte*>(input) + pair.input * image_bytes};
    place.output = {output()->data + place.image * output_.height * output_row_bytes};
    place.matrix = pair.weights;
    RunBlock(place, environment.scratch(thread), thread);
    if ((place.x += block_.width) < output_.width) continue;
    place.x = 0;
    if ((place.y += block_.height) < output_.height) continue;
    place.y = 0;
    if (++place.image == images_) place.image = 0, place.first_column += part_columns_;
  }
}

void ConvolutionStep::RunRows(int64_t image, Rows input, Rows output, int64_t end, Environment& environment,
                              int thread) {
  for (int64_t y = output.first; y < end; y += block_.height) {
    for (int64_t x = 0; x < output_.width; x += block_.width) {
      const Extent size = {Least(block_.height, end - y), Least(block_.width, output_.width - x)};
      RunBlock({image, y, x, size, input, output}, environment.scratch(thread), thread);
    }
  }
}

// Returns where the window of the block's first pixel starts.
const std::byte* ConvolutionStep::Stage(const Place& place, std::byte* scratch) const {
  const int64_t pixel_bytes = channels_ * arithmetic_.input_size, image_row_bytes = input_.width * pixel_bytes;
  const int64_t top = place.y * window.y.stride - window.y.padding, left = place.x * window.x.stride - window.x.padding;
  const auto at = [&](int64_t y, int64_t x) {
    return place.input.data + (y - place.input.first) * image_row_bytes + x * pixel_bytes;
  };
  if (!staged_) return at(top, left);

  const Extent size = place.size;
  const int64_t width = Reach(window.x, size.width);
  const Overlap across(left, width, input_.width);
  kernels::Staging staging{.input_stride = static_cast<ptrdiff_t>(image_row_bytes),
                           .output_stride = static_cast<size_t>(row_bytes_),
                           .padding = PaddingByte(place.image),
                           .is_signed = arithmetic_.is_signed};
  const auto stage = [&](int64_t rows, int64_t pixels_before, int64_t pixels) {
    if (rows <= 0) return;
    staging.rows = rows;
    staging.before = pixels_before * pixel_bytes;
    staging.count = pixels * pixel_bytes;
    staging.after = (width - pixels_before - pixels) * pixel_bytes;
    arithmetic_.stage(staging);
    staging.output += rows * row_bytes_;
  };
  const bool one_band = tap_pitch_ == window.y.dilation;
  const int64_t rows = one_band ? Reach(window.y, size.height) : (size.height - 1) * window.y.stride + 1;
  for (int64_t band = 0; band < (one_band ? 1 : window.y.size); ++band) {
    const Overlap down(top + band * window.y.dilation, rows, input_.height);
    staging.output = scratch + band * tap_pitch_ * row_bytes_;
    staging.input = down.inside && across.inside ? at(down.first, across.first) : place.input.data;
    stage(down.before, width, 0);
    stage(down.inside, across.before, across.inside);
    stage(down.after, width, 0);
  }
  return scratch;
}

void ConvolutionStep::RunBlock(const Place& place, std::byte* scratch, int thread) {
  const int64_t rows = place.size.height * place.size.width;
  const int64_t first_row = (place.image * output_.height + place.y) * output_.width + place.x;
  const int64_t columns = Least(part_columns_, packing_.columns - place.first_column);
  const int64_t left = place.x * output_channels_, computed = place.size.width * output_channels_;
  const int64_t length = Least(computed, output_row_ - left);
  const int64_t first = (place.image * output_.height + place.y) * output_row_ + left;
  std::byte* output = place.output.data + ((place.y - place.output.first) * output_row_ + left) * result_bytes_;
  std::byte* results = length == computed ? output : scratch + staged_bytes_;

  const std::byte* windows = Stage(place, scratch);
  for (int64_t group = 0; group < groups_; ++group) {
    const int64_t matrix = place.matrix + group, channel = group * packing_.columns + place.first_column;
    Block block{product_,
                place.image,
                first_row,
                channel,
                matrix * padded_columns_ + place.first_column,
                scratch + staged_bytes_ + spill_bytes_};
    kernels::Product& product = block.product;
    product.input = windows + group * group_bytes_;
    product.rows = rows;
    product.weights = packed_weights() + matrix * matrix_bytes_ + place.first_column * column_bytes_;
    product.columns = columns;
    product.output = results + channel * result_bytes_;
    Multiply(block);
    for (int64_t row = 0; finisher && column_parts_ > 1 && row < rows; ++row) {
      const int64_t offset = row * output_channels_ + channel;
      finisher->Finish(first + offset, columns, output + offset * result_bytes_, thread);
    }
  }
  for (int64_t y = 0; results != output && y < place.size.height; ++y) {
    std::memcpy(output + y * length * result_bytes_, results + y * computed * result_bytes_, length * result_bytes_);
  }
  if (finisher && column_parts_ == 1) finisher->Finish(first, place.size.height * length, output, thread);
}

}  // namespace tailor
