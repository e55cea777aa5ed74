// What ConvolutionStep decides before its first run.
#include "tensorflow_lite/steps/convolution.h"
#include "tensorflow_lite/steps/derive.h"
#include "tensorflow_lite/steps/pixel_groups.h"

namespace tailor {
namespace {

constexpr int64_t kTileRows = 24;          // a multiple of every tile's height
constexpr int64_t kBlockBytes = 16 << 10;  // of input or output, so that both stay in the first-level cache
constexpr int64_t kLargeBlockBytes = 256 << 10;
constexpr int64_t kCachedWeightBytes = 128 << 10;  // more than this are worth reading fewer times, for larger blocks
constexpr int64_t kUnpackedColumns = 192;          // past this, rows of weights are too far apart to share the cache

bool LeavesInput(const WindowAxis& axis, int64_t outputs, int64_t inputs) {
  return axis.padding > 0 || Reach(axis, outputs) - axis.padding > inputs;
}

bool IsIdentity(const WindowAxis& axis, int64_t outputs, int64_t inputs) {
  return axis.size == 1 && axis.padding == 0 && outputs == inputs && (axis.stride == 1 || inputs == 1);
}

// The size of the parts of `length` that are at most `limit`, as even as `multiple` allows.
int64_t EvenPart(int64_t length, int64_t limit, int64_t multiple) {
  const int64_t part = DivideUp(length, DivideUp(length, Most(limit, 1)));
  return Least(length, RoundUp(part, multiple));
}

}  // namespace

// Everything is seen as a convolution: a matrix is an image of one row, with a pixel for each of its rows.
void ConvolutionStep::ReadShapes() {
  const Shape &in = input()->shape, &out = output()->shape, &shape = weights->shape;
  const int rank = shape.rank(), own_axes = kind == kMatrixProduct ? 2 : rank;
  output_channels_ = shape[columns_last ? rank - 1 : rank - own_axes];
  const int64_t depth = shape[columns_last ? rank - 2 : rank - 1];
  packing_ = {.matrices = shape.Product(0, rank - own_axes),
              .columns = output_channels_,
              .taps = 1,
              .run = depth,
              .columns_last = columns_last};
  channels_ = depth;
  if (kind != kConvolution) {
    images_ = Most(1, pairs.size());
    input_ = output_ = {1, output()->size() / output_channels_ / images_};
    return;
  }
  images_ = in[0];
  input_ = {in[1], in[2]};
  output_ = {out[1], out[2]};
  channels_ = in[3];
  if (input_.width == 1 && IsIdentity(window.x, output_.width, 1)) {
    input_ = {1, input_.height};
    output_ = {1, output_.height};
    window = {{}, window.y};
  }
  // A stride that is never taken may be of any size, and would overflow the offsets.
  if (output_.height == 1) window.y.stride = 1;
  if (output_.width == 1) window.x.stride = 1;
  groups_ = depth ? channels_ / depth : 1;
  packing_.matrices = groups_;
  packing_.columns /= groups_;
  // Side by side, a window's pixels are one run.
  const bool contiguous = groups_ == 1 && window.x.dilation == 1;
  packing_.taps = int64_t{window.y.size} * (contiguous ? 1 : window.x.size);
  packing_.run = depth * (contiguous ? window.x.size : 1);
}

// Finds the shape in which the same work fills the tiles best.
Status ConvolutionStep::Reshape(Program& program) {
  multiplies = SaturatingProduct(output()->size(), packing_.taps * packing_.run);
  const bool pointwise =
      IsIdentity(window.y, output_.height, input_.height) && IsIdentity(window.x, output_.width, input_.width);
  if (pointwise) window = {};
  if (pointwise && !by_rows) {
    const int64_t merged_images = pairs.empty() && !arithmetic_.images_apart ? std::exchange(images_, 1) : 1;
    input_ = output_ = {1, merged_images * input_.height * input_.width};
  }
  output_row_ = output_.width * output_channels_;
  packing_.Fit(arithmetic_.layout);
  // Through the zeros, a NaN would reach pixels whose windows do not even overlap.
  const bool zeros_are_safe = packing_.type != DataType::kFloat32 || window.x.size > window.x.stride;
  if (!arithmetic_.finish_cost || groups_ > 1 || !output()->bytes) return {};
  const bool may_group = zeros_are_safe && packing_.matrices == 1 && window.x.dilation == 1 && weights->constant &&
                         (!bias || bias->constant) && images_ * output_.height * output_.width >= 2 * kTileRows;
  const auto [pixels, cost] = ChoosePixelGroup(packing_, window.x, output_.width, arithmetic_.finish_cost, may_group);
  if ((!packing_.columns_last || packing_.columns == 1) && PrefersPlainWeights(cost, output_.height * output_.width)) {
    plain_weights_ = true;
    return {};
  }
  if (pixels == 1) return {};
  TAILOR_TRY(GroupPixels(program, pixels, *this, packing_));
  packing_.Fit(arithmetic_.layout);
  output_.width = DivideUp(output_.width, pixels);
  output_channels_ *= pixels;
  return {};
}

void ConvolutionStep::ChooseBlocks(const ThreadPool& pool) {
  const int64_t pixels = output_.height * output_.width, rows = images_ * pixels;
  const int64_t weight_bytes = groups_ * packing_.matrix_bytes();
  // Two vector multiplies in a third of a nanosecond. Few rows count for more: their time goes on fetching the
  // weights, and they are cheap to share, since each thread keeps its own columns in its own cache.
  const int64_t steps =
      groups_ * packing_.padded_columns() / packing_.lanes * (packing_.taps * packing_.run_groups() + 4);
  nanoseconds = SaturatingProduct(Most(rows, plain_weights_ ? 3 : 9), steps) / (plain_weights_ ? 28 : 7);

  const int64_t stride_pixels = Least(int64_t{window.y.stride} * window.x.stride, 1 << 20);
  const int64_t input_bytes = Most(1, channels_ * packing_.activation_bytes() * stride_pixels);
  const int64_t result_bytes = Most(SizeOf(output()->type), arithmetic_.work_bytes_per_result);
  const int64_t pixel_bytes = Most(input_bytes, output_channels_ * result_bytes);
  int64_t limit = Most(2 * kTileRows, Least(kBlockBytes / pixel_bytes, 1024));
  if (weight_bytes > kCachedWeightBytes) limit = Most(limit, Least(kLargeBlockBytes / input_bytes, 11 * kTileRows));

  // Threads share out whichever is larger, so that each reads less: the weights' columns, or the rows.
  const int threads = by_rows ? 1 : pool.ThreadsFor(nanoseconds);
  const int64_t panel_columns = packing_.panel_vectors * packing_.lanes,
                panels = DivideUp(packing_.columns, panel_columns);
  const bool few_blocks = images_ * DivideUp(pixels, limit) < 4 * threads;
  const bool split_columns = threads > 1 && panels >= threads && few_blocks &&
                             output_row_ == output_.width * output_channels_ &&
                             (weight_bytes > 4 * rows * pixel_bytes || rows < threads * kTileRows / 2);
  part_columns_ = panel_columns * (split_columns ? DivideUp(panels, threads) : panels);
  column_parts_ = DivideUp(packing_.columns, part_columns_);
  if (!split_columns && images_ % threads) limit = DivideUp(pixels, RoundUp(DivideUp(pixels, limit), threads));

  if (output_.width > 2 * limit || output_.height == 1) {
    block_ = {1, EvenPart(output_.width, limit, limit >= 2 * kTileRows ? kTileRows : 1)};
  } else {
    // Blocks restage the rows that they share, which is wasteful if they are not taller than that.
    const int64_t least = Least(Reach(window.y, 1) / window.y.stride, output_.height / (4 * threads));
    block_ = {EvenPart(output_.height, Most(DivideUp(limit, output_.width), Least(least, 8)), 1), output_.width};
  }
  blocks_ = {DivideUp(output_.height, block_.height), DivideUp(output_.width, block_.width)};
}

Status ConvolutionStep::LayOutBlocks(Environment& environment) {
  staged_ = arithmetic_.must_stage || LeavesInput(window.y, output_.height, input_.height) ||
            LeavesInput(window.x, output_.width, input_.width);
  const int64_t element_bytes = packing_.activation_bytes(), pixel_bytes = channels_ * element_bytes;
  const int64_t band_rows = (block_.height - 1) * window.y.stride + 1;
  // Rows between widely dilated taps are not staged.
  tap_pitch_ = staged_ ? Least(window.y.dilation, band_rows) : window.y.dilation;
  row_bytes_ = SaturatingProduct(staged_ ? Reach(window.x, block_.width) : input_.width, pixel_bytes);
  staged_bytes_ = staged_ ? SaturatingProduct((window.y.size - 1) * tap_pitch_ + band_rows, row_bytes_) : 0;
  TAILOR_REQUIRE(staged_bytes_ <= MemoryLimit(), "its window needs more than the machine's memory");
  staged_bytes_ = RoundUp(staged_bytes_ + 2 * kReadSlack, kAlignment);
  const int64_t row_work =
      arithmetic_.work_bytes_per_row + arithmetic_.work_bytes_per_result * packing_.padded_columns();
  result_bytes_ = SizeOf(output()->type);
  const bool ragged = output_row_ != output_.width * output_channels_;
  spill_bytes_ = ragged ? RoundUp(block_.height * block_.width * output_channels_ * result_bytes_, kAlignment) : 0;
  TAILOR_TRY(environment.ReserveScratch(staged_bytes_ + spill_bytes_ + block_.height * block_.width * row_work +
                                        2 * kAlignment));

  TAILOR_TRY(row_offsets_.Allocate(block_.height * block_.width));
  for (int64_t y = 0, row = 0; y < block_.height; ++y) {
    for (int64_t x = 0; x < block_.width; ++x)
      row_offsets_[row++] = y * window.y.stride * row_bytes_ + x * window.x.stride * pixel_bytes;
  }
  const int64_t taps_across = packing_.taps / window.y.size;
  TAILOR_TRY(tap_offsets_.Allocate(packing_.taps));
  for (int64_t tap = 0; tap < packing_.taps; ++tap) {
    tap_offsets_[tap] =
        tap / taps_across * tap_pitch_ * row_bytes_ + tap % taps_across * window.x.dilation * pixel_bytes;
  }
  padded_columns_ = packing_.padded_columns();
  column_bytes_ = packing_.column_bytes();
  matrix_bytes_ = packing_.matrix_bytes();
  group_bytes_ = pixel_bytes / groups_;
  product_.row_offsets = row_offsets_.data();
  product_.tap_offsets = tap_offsets_.data();
  product_.taps = packing_.taps;
  product_.run = packing_.run_groups() * packing_.group * element_bytes;
  product_.panel_vectors = packing_.panel_vectors;
  product_.columns = packing_.columns;
  product_.depth_groups = packing_.taps * packing_.run_groups();
  product_.output_stride = output_channels_ * result_bytes_;
  return {};
}

Status ConvolutionStep::Prepare(Program& program) {
  TAILOR_TRY(WidenWeights(program, weights));
  ReadShapes();
  TAILOR_REQUIRE(packing_.run > 0, "its weights %s are empty", weights->Describe().c_str());
  packing_.type = weights->type;
  TAILOR_TRY(Choose(program, arithmetic_));
  TAILOR_TRY(Reshape(program));
  ChooseBlocks(program.environment.pool);
  TAILOR_TRY(LayOutBlocks(program.environment));
  if (finisher) TAILOR_TRY(finisher->Prepare(program));

  if (plain_weights_) {
    TAILOR_TRY((packed_now_ = weights)->Load());
    matrix_bytes_ = packing_.columns * packing_.taps * product_.run;
    column_bytes_ = packing_.taps * product_.run;
  } else if (weights->constant) {
    TAILOR_TRY(packing_.PackConstant(*weights->constant, constant_weights_));
  } else if (arithmetic_.reads_unpacked && packing_.columns_last && groups_ == 1 &&
             (packing_.columns <= kUnpackedColumns || output_.height * output_.width <= kTileRows)) {
    packed_now_ = weights;
    column_bytes_ = SizeOf(weights->type);
    product_.weight_stride = packing_.columns * column_bytes_;
    matrix_bytes_ = packing_.taps * packing_.run * product_.weight_stride;
  } else {
    packed_now_ = program.NewValue(DataType::kUInt8, {packing_.matrices, packing_.matrix_bytes()});
    outputs.push_back(packed_now_);
  }
  if (bias) TAILOR_TRY(bias->Load());
  parameters_vary_ = (packed_now_ && weights->type != DataType::kFloat32) || (bias && !bias->constant);
  return parameters_vary_ ? Status() : LoadParameters();
}

}  // namespace tailor
