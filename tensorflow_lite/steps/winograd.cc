#include "tensorflow_lite/steps/winograd.h"

#include <cstring>

#include "tensorflow_lite/kernels/winograd.h"
#include "tensorflow_lite/steps/packing.h"
#include "tensorflow_lite/steps/pixel_groups.h"

namespace tailor {
namespace {

constexpr int64_t kTileRows = 24;  // a multiple of the product's tile heights
constexpr int64_t kBlockBytes = 96 << 10;
constexpr int64_t kCachedWeightBytes = 400 << 10;  // more than this are worth reading fewer times, for larger blocks

// An odd number of cache lines with room for a vector too many, so that planes fall into different cache sets.
int64_t PlaneOf(int64_t floats) { return ((DivideUp(floats, 16) + 1) | 1) * 16; }

// A block is some consecutive tiles. Their rows are transformed; then each row of points goes across, through one
// product for each point, and back; at last the rows are transformed back.
class WinogradStep final : public LinearStep {
 public:
  WinogradStep(const Linear& linear, WinogradTile tile)
      : LinearStep(kConvolution, linear), tile_(tile), points_{PointsOf(tile.height), PointsOf(tile.width)} {}

  Status Prepare(Program& program) override {
    const Shape& shape = weights->shape;
    product_ = &kernels::Get<kernels::FloatProduct>(program.environment.isa);
    const auto& transforms = kernels::Get<kernels::WinogradKernels>(program.environment.isa).by_half_tile;
    down_ = &transforms[tile_.height / 2];
    across_ = &transforms[tile_.width / 2];
    kernel = "float32 Winograd";
    multiplies = SaturatingProduct(output()->size(), shape.Product(1, 4));

    channels_ = shape[3];
    packing_ = {1, shape[0], shape[1], int64_t{shape[2]} * channels_, false, DataType::kFloat32};
    packing_.Fit(product_->layout);
    const int64_t width = output()->shape[2];
    const bool can_group = tile_.width == 1 && window.x.size > window.x.stride;
    pixel_group_ = ChoosePixelGroup(packing_, window.x, width, 4, can_group).pixels;
    if (pixel_group_ > 1) TAILOR_TRY(GroupPixels(program, pixel_group_, *this, packing_));
    packing_.Fit(product_->layout);
    depth_ = tile_.width == 1 ? packing_.run : channels_;
    output_row_ = width * output()->shape[3];
    tiles_across_ = DivideUp(width, pixel_group_ * tile_.width);
    tiles_down_ = DivideUp(output()->shape[1], tile_.height);
    tiles_ = output()->shape[0] * tiles_down_ * tiles_across_;
    ChooseBlocks(program.environment.pool);
    TAILOR_TRY(LayOutScratch(program.environment));

    TAILOR_TRY(bias_.Allocate(packing_.padded_columns()));
    if (bias) TAILOR_TRY(bias->Load());
    if (bias) std::memcpy(bias_.data(), bias->data, bias->bytes);
    if (finisher) TAILOR_TRY(finisher->Prepare(program));
    return PackWeights();
  }

  Status Run(Environment& environment) override {
    if (finisher) finisher->Begin();
    const int64_t blocks = DivideUp(tiles_, block_tiles_), parts = DivideUp(packing_.columns, part_columns_);
    environment.pool.ParallelFor(blocks * parts, nanoseconds, [&](int64_t first, int64_t end, int thread) {
      for (int64_t task = first; task < end; ++task) {
        const int64_t tile = task % blocks * block_tiles_;
        RunBlock(tile, Least(block_tiles_, tiles_ - tile), task / blocks * part_columns_, environment, thread);
      }
    });
    return {};
  }

 private:
  // The tiles of a block that lie in one row of tiles.
  struct Strip {
    int64_t image, y, x, tiles;  // in tiles
    int64_t first;               // among the block's
    int64_t staged;              // where its transformed rows start in their planes
  };

  int64_t column_floats() const { return points_.height * points_.width * depth_; }
  int64_t tile_step() const { return tile_.width * window.x.stride; }
  int64_t Reach(int64_t tiles) const { return tiles * tile_step() + Most(0, window.x.size - window.x.stride); }

  void ChooseBlocks(const ThreadPool& pool) {
    const int64_t weight_bytes = 4 * packing_.padded_columns() * column_floats();
    nanoseconds = SaturatingProduct(tiles_, weight_bytes / 4 / packing_.lanes) / 6;
    const int64_t threads = pool.ThreadsFor(nanoseconds), panel = packing_.panel_vectors * packing_.lanes;
    const int64_t panels = DivideUp(packing_.columns, panel);
    const bool large = weight_bytes > kCachedWeightBytes;
    const bool split_columns = large && pixel_group_ == 1 && panels >= threads && tiles_ < 2 * kTileRows * threads;
    part_columns_ = panel * (split_columns ? DivideUp(panels, threads) : panels);
    const int64_t tile_bytes = 4 * points_.height * (tile_step() * channels_ + tile_.width * packing_.columns);
    const int64_t limit = large ? 3 * kTileRows : Most(1, Least(kBlockBytes / tile_bytes / kTileRows, 4)) * kTileRows;
    const int64_t blocks = RoundUp(DivideUp(tiles_, limit), split_columns ? 1 : threads);
    const int64_t even = DivideUp(tiles_, blocks);
    block_tiles_ = Least(tiles_, RoundUp(even, packing_.panel_vectors == product_->layout.max_vectors ? 6 : 8));
  }

  Status LayOutScratch(Environment& environment) {
    const int64_t strips = Least(block_tiles_, DivideUp(block_tiles_, tiles_across_) + 1);
    const int64_t columns = Least(part_columns_, packing_.padded_columns());
    rows_plane_ = PlaneOf((block_tiles_ * tile_step() + strips * Reach(0)) * channels_);
    // These planes also take the results that fall below the image.
    if (tile_.height > 1)
      rows_plane_ = Most(rows_plane_, PlaneOf(block_tiles_ * tile_.width * packing_.columns / points_.height));
    points_plane_ = PlaneOf(block_tiles_ * RoundUp(channels_, packing_.lanes));
    sums_plane_ = PlaneOf(block_tiles_ * columns);
    results_plane_ = PlaneOf(block_tiles_ * tile_.width * columns);
    TAILOR_TRY(zeros_.AllocateZeroed(4 * Most(input()->shape[2] * channels_, packing_.padded_columns())));
    return environment.ReserveScratch(
        4 * (points_.height * (rows_plane_ + results_plane_) + points_.width * (points_plane_ + sums_plane_)) +
        block_tiles_ * (sizeof(Strip) + sizeof(ptrdiff_t)));
  }

  // Each panel is packed as usual, and then whole taps of it are combined.
  Status PackWeights() {
    const int64_t panel = packing_.panel_vectors * packing_.lanes, raw_column = packing_.taps * packing_.run;
    Buffer work;
    TAILOR_TRY(work.Allocate(4 * panel * (raw_column + points_.height * packing_.run)));
    const auto pack = [&](const std::byte* raw, std::byte* packed) {
      for (int64_t column = 0; column < packing_.columns; column += panel) {
        Packing one = packing_;
        one.columns = Least(panel, packing_.columns - column);
        one.Pack(raw + 4 * column * raw_column, work.data(), 0, 1);
        const size_t row = one.padded_columns() * packing_.run, point = one.padded_columns() * depth_;
        float* rows = work.as<float>() + packing_.taps * row;
        float* target = reinterpret_cast<float*>(packed) + column * column_floats();
        down_->weights(Pass(work.as<float>(), row, rows, row, row));
        kernels::WinogradPass pass = Pass(rows, point, target, point, point);
        pass.runs = points_.height;
        pass.source_step = row;
        pass.target_step = points_.width * point;
        across_->weights(pass);
      }
    };
    return weights->constant->Pack({FormTag("wino"), tile_.height, tile_.width, packing_.columns, packing_.taps,
                                    packing_.run, packing_.lanes, packing_.panel_vectors},
                                   4 * packing_.padded_columns() * column_floats(), pack, nullptr, packed_);
  }

  // One run, between evenly spaced sources and targets.
  static kernels::WinogradPass Pass(const float* source, size_t source_gap, float* target, size_t target_gap,
                                    size_t length) {
    kernels::WinogradPass pass{.length = length, .runs = 1};
    for (int i = 0; i < kernels::kMostWinogradPoints; ++i) {
      pass.sources[i] = source + i * source_gap;
      pass.targets[i] = target + i * target_gap;
    }
    return pass;
  }

  void TransformRows(const Strip& strip, float* rows) const {
    const Shape& shape = input()->shape;
    const auto [before, first, inside, after] =
        Overlap(strip.x * tile_step() - window.x.padding, Reach(strip.tiles), shape[2]);
    rows += strip.staged;
    kernels::WinogradPass pass =
        Pass(zeros_.as<float>(), 0, rows + before * channels_, rows_plane_, inside * channels_);
    for (int i = 0; inside && i < points_.height; ++i) {
      const int64_t y = strip.y * tile_.height - window.y.padding + i;
      if (y < 0 || y >= shape[1]) continue;
      pass.sources[i] = input()->as<float>() + ((strip.image * shape[1] + y) * shape[2] + first) * channels_;
    }
    down_->inputs(pass);
    for (int i = 0; i < points_.height; ++i, rows += rows_plane_) {
      if (before) std::memset(rows, 0, 4 * before * channels_);
      if (after) std::memset(rows + (before + inside) * channels_, 0, 4 * after * channels_);
    }
  }

  // `spare` takes the rows past the image's last.
  void FinishRows(const Strip& strip, const float* results, int64_t pitch, int64_t column, int64_t columns,
                  float* spare, int thread) const {
    const int64_t height = output()->shape[1], top = strip.y * tile_.height, rows = Least(tile_.height, height - top);
    const int64_t left = strip.x * tile_.width * packing_.columns;
    const int64_t length = Least(strip.tiles * tile_.width * packing_.columns, output_row_ - left);
    const int64_t first = (strip.image * height + top) * output_row_ + left + column;
    float* target = output()->as<float>() + first;
    // Whole pixels, and then what is left of a last group of them.
    for (int64_t pixel = 0, rest = length; rest > 0;) {
      const int64_t pixels = Most(1, rest / packing_.columns);
      kernels::WinogradPass pass = Pass(results + (strip.first * tile_.width + pixel) * pitch, results_plane_,
                                        target + pixel * packing_.columns, output_row_, Least(columns, rest));
      for (int64_t row = rows; row < tile_.height; ++row) pass.targets[row] = spare;
      pass.runs = pixels;
      pass.source_step = pitch;
      pass.target_step = packing_.columns;
      pass.bias = &bias_[column];
      pass.clamp = clamp;
      down_->finished_results(pass);
      pixel += pixels;
      rest -= pixels * packing_.columns;
    }
    const int64_t piece = columns == packing_.columns ? length : columns;
    for (int64_t row = 0; finisher && row < rows; ++row) {
      for (int64_t at = row * output_row_, end = at + length; at < end; at += Most(piece, packing_.columns)) {
        finisher->Finish(first + at, piece, reinterpret_cast<std::byte*>(target + at), thread);
      }
    }
  }

  void RunBlock(int64_t first_tile, int64_t tiles, int64_t column, Environment& environment, int thread) const {
    float* rows = reinterpret_cast<float*>(environment.scratch(thread));
    float* points = rows + points_.height * rows_plane_;
    float* sums = points + points_.width * points_plane_;
    float* results = sums + points_.width * sums_plane_;
    auto* strips = reinterpret_cast<Strip*>(results + points_.height * results_plane_);
    auto* row_offsets = reinterpret_cast<ptrdiff_t*>(strips + block_tiles_);
    const int64_t point_pitch = RoundUp(channels_, packing_.lanes), step = tile_step() * channels_;

    Strip* strips_end = strips;
    for (int64_t done = 0, staged = 0; done < tiles; ++strips_end) {
      const int64_t row = (first_tile + done) / tiles_across_, x = (first_tile + done) % tiles_across_;
      const int64_t count = Least(tiles - done, tiles_across_ - x);
      *strips_end = {row / tiles_down_, row % tiles_down_, x, count, done, staged};
      TransformRows(*strips_end, rows);
      for (int64_t i = 0; i < count; ++i, ++done) {
        row_offsets[done] = 4 * (tile_.width == 1 ? staged + i * step : done * point_pitch);
      }
      staged += Reach(count) * channels_;
    }

    static constexpr ptrdiff_t kOneTap = 0;
    const int64_t columns = Least(part_columns_, packing_.columns - column), pitch = RoundUp(columns, packing_.lanes);
    kernels::Product product{
        .row_offsets = row_offsets, .tap_offsets = &kOneTap, .rows = static_cast<size_t>(tiles), .taps = 1};
    product.run = 4 * depth_;
    product.panel_vectors = packing_.panel_vectors;
    product.depth_groups = column_floats();
    product.output_stride = 4 * pitch;
    // A panel at a time, which is the order in which the weights lie.
    const auto multiply = [&](int y, const float* from, float* to) {
      const int64_t panel = packing_.panel_vectors * packing_.lanes;
      for (int64_t first = 0; first < pitch; first += panel) {
        product.weights = packed_->data() + 4 * (column + first) * column_floats();
        product.columns = Least(panel, pitch - first);
        for (int x = 0; x < points_.width; ++x) {
          product.input = reinterpret_cast<const std::byte*>(from + x * points_plane_);
          product.output = reinterpret_cast<std::byte*>(to + x * sums_plane_ + first);
          product.first_group = (y * points_.width + x) * depth_;
          product_->multiply(product, {zeros_.as<float>()});
        }
      }
    };
    for (int y = 0; y < points_.height; ++y) {
      const float* row = rows + y * rows_plane_;
      if (tile_.width == 1) {
        multiply(y, row, results + y * results_plane_);
        continue;
      }
      for (const Strip* strip = strips; strip < strips_end; ++strip) {
        kernels::WinogradPass pass =
            Pass(row + strip->staged, channels_, points + strip->first * point_pitch, points_plane_, channels_);
        pass.runs = strip->tiles;
        pass.source_step = step;
        pass.target_step = point_pitch;
        across_->inputs(pass);
      }
      multiply(y, points, sums);
      kernels::WinogradPass pass = Pass(sums, sums_plane_, results + y * results_plane_, pitch, pitch);
      pass.runs = tiles;
      pass.source_step = pitch;
      pass.target_step = tile_.width * pitch;
      across_->results(pass);
    }
    for (const Strip* strip = strips; strip < strips_end; ++strip) {
      FinishRows(*strip, results, pitch, column, columns, rows, thread);
    }
  }

  const WinogradTile tile_, points_;
  const kernels::FloatProduct* product_ = nullptr;
  const kernels::WinogradKernels::Transform *down_ = nullptr, *across_ = nullptr;
  Packing packing_{};  // of the weights before they are transformed
  int64_t channels_ = 0, depth_ = 0, pixel_group_ = 1, output_row_ = 0;
  int64_t tiles_down_ = 0, tiles_across_ = 0, tiles_ = 0, block_tiles_ = 0, part_columns_ = 0;
  int64_t rows_plane_ = 0, points_plane_ = 0, sums_plane_ = 0, results_plane_ = 0;  // floats
  std::shared_ptr<const Buffer> packed_;
  Array<float> bias_;
  Buffer zeros_;
};

}  // namespace

std::unique_ptr<LinearStep> WinogradConvolution(const Linear& linear, WinogradTile tile) {
  return std::make_unique<WinogradStep>(linear, tile);
}

}  // namespace tailor
