#include "tensorflow_lite/kernels/nibble_product.h"

#include "tensorflow_lite/steps/packing.h"
#include "tensorflow_lite/steps/requantization.h"

namespace tailor {
namespace {

constexpr int64_t kBlockRows = 64;  // that meet a panel while it is in the cache

class NibbleProductStep final : public LinearStep {
 public:
  explicit NibbleProductStep(const Linear& linear)
      : LinearStep(kFullyConnected, linear), block_size_(linear.block_size), stored_scales_(linear.block_scales) {}

  Status Prepare(Program& program) override {
    kernels_ = &kernels::Get<kernels::NibbleKernels>(program.environment.isa);
    dynamic_ = &kernels::Get<kernels::DynamicKernels>(program.environment.isa);
    columns_ = weights->shape[0];
    depth_ = weights->shape[1];
    blocks_ = depth_ / block_size_;
    rows_ = input()->size() / depth_;
    panels_ = DivideUp(columns_, kernels_->panel_columns);
    padded_columns_ = panels_ * kernels_->panel_columns;
    multiplies = SaturatingProduct(rows_ * columns_, depth_);
    // Few rows count for more, as they do in ConvolutionStep.
    nanoseconds_ = SaturatingProduct(Most(rows_, 4) * panels_, depth_) / 7;
    kernel = "int4 product";
    TAILOR_TRY(program.environment.ReserveScratch(ScratchBytes(Least(rows_, kBlockRows))));

    // Bytes of two weights are packed as single weights would be.
    const Packing packing{1, columns_, 1, depth_ / 2, false, DataType::kInt8, kernels_->panel_columns, 4, 1, true};
    TAILOR_TRY(packing.PackConstant(*weights->constant, packed_));
    TAILOR_TRY(PackScales());
    TAILOR_TRY(bias_.Allocate(padded_columns_));
    TAILOR_TRY(SumColumns());
    if (bias) TAILOR_TRY(bias->Load());
    if (bias && bias->constant) LoadBias();
    return finisher ? finisher->Prepare(program) : Status();
  }

  Status Run(Environment& environment) override {
    if (bias && !bias->constant) LoadBias();
    if (finisher) finisher->Begin();
    // Each thread takes a range of tasks, and quantizes a block of rows once for all its panels among them.
    const int64_t tasks = DivideUp(rows_, kBlockRows) * panels_;
    environment.pool.ParallelFor(tasks, nanoseconds_, [&](int64_t task, int64_t end, int thread) {
      while (task < end) {
        const int64_t panel = task % panels_, panels = Least(panels_ - panel, end - task);
        RunPanels(task / panels_ * kBlockRows, panel, panels, environment.scratch(thread), thread);
        task += panels;
      }
    });
    return {};
  }

 private:
  int64_t ScratchBytes(int64_t rows) const { return rows * (depth_ + sizeof(kernels::RowScale) + 4 * blocks_); }
  int64_t ScaleBytes() const { return stored_scales_ ? SizeOf(stored_scales_->type) : sizeof(float); }
  void LoadBias() { std::memcpy(bias_.data(), bias->data, columns_ * sizeof(float)); }

  Status PackScales() {
    const int64_t width = kernels_->panel_columns, blocks = blocks_, bytes = padded_columns_ * blocks * ScaleBytes();
    const auto pack = [&](const std::byte* stored, std::byte* packed) {
      std::memset(packed, 0, bytes);
      for (int64_t column = 0; column < columns_; ++column) {
        const int64_t first = column / width * width * blocks + column % width;
        const auto transpose = [&]<class T>(T* target) {
          const T* source = reinterpret_cast<const T*>(stored) + column * blocks;
          for (int64_t block = 0; block < blocks; ++block) target[first + block * width] = source[block];
        };
        if (!stored) {
          reinterpret_cast<float*>(packed)[first] = WeightScale(*weights, column);
        } else if (ScaleBytes() == 2) {
          transpose(reinterpret_cast<uint16_t*>(packed));
        } else {
          transpose(reinterpret_cast<float*>(packed));
        }
      }
    };
    if (stored_scales_) {
      return stored_scales_->constant->Pack({FormTag("blks"), columns_, blocks_, width, ScaleBytes()}, bytes, pack,
                                            nullptr, scales_);
    }
    auto scales = std::make_shared<Buffer>();
    TAILOR_TRY(scales->Allocate(bytes));
    pack(nullptr, scales->data());
    scales_ = std::move(scales);
    return {};
  }

  // `work` holds quantized rows, and has room after them for their scales and their terms.
  kernels::NibbleProduct Arrange(std::byte* work, int64_t rows, int64_t column) const {
    const size_t block_groups = block_size_ / kernels::NibbleProduct::kGroup;
    auto* terms = reinterpret_cast<int32_t*>(RowScalesIn(work, rows) + rows);
    kernels_->arrange(work, rows * blocks_, block_groups, terms);
    return {.input = work,
            .block_terms = terms,
            .row_scales = RowScalesIn(work, rows),
            .rows = static_cast<size_t>(rows),
            .blocks = static_cast<size_t>(blocks_),
            .block_groups = block_groups,
            .weights = packed_->data() + column * depth_ / 2,
            .block_scales = scales_->data() + column * blocks_ * ScaleBytes(),
            .half_scales = ScaleBytes() == 2,
            .column_sums = &column_sums_[column],
            .finish = {&bias_[column]}};
  }
  kernels::RowScale* RowScalesIn(std::byte* work, int64_t rows) const {
    return reinterpret_cast<kernels::RowScale*>(work + rows * depth_);
  }

  // They are the product with a row of ones, while the bias is still zero.
  Status SumColumns() {
    TAILOR_TRY(column_sums_.Allocate(padded_columns_));
    Buffer work;
    TAILOR_TRY(work.Allocate(ScratchBytes(1)));
    std::memset(work.data(), 1, depth_);
    *RowScalesIn(work.data(), 1) = {1, 0};
    kernels::NibbleProduct product = Arrange(work.data(), 1, 0);
    product.columns = columns_;
    product.output = reinterpret_cast<std::byte*>(column_sums_.data());
    kernels_->multiply(product);
    return {};
  }

  void RunPanels(int64_t first_row, int64_t panel, int64_t panels, std::byte* work, int thread) const {
    const int64_t rows = Least(kBlockRows, rows_ - first_row), column = panel * kernels_->panel_columns;
    dynamic_->quantize_rows({input()->as<float>() + first_row * depth_, static_cast<size_t>(rows),
                             static_cast<size_t>(depth_), false, work},
                            RowScalesIn(work, rows));
    kernels::NibbleProduct product = Arrange(work, rows, column);
    product.columns = Least(panels * kernels_->panel_columns, columns_ - column);
    product.finish.clamp = clamp;
    product.output_stride = columns_ * sizeof(float);
    product.output = output()->data + (first_row * columns_ + column) * sizeof(float);
    kernels_->multiply(product);
    for (int64_t row = 0; finisher && row < rows; ++row) {
      finisher->Finish((first_row + row) * columns_ + column, product.columns,
                       product.output + row * product.output_stride, thread);
    }
  }

  const int64_t block_size_;
  Value* const stored_scales_;
  const kernels::NibbleKernels* kernels_ = nullptr;
  const kernels::DynamicKernels* dynamic_ = nullptr;
  int64_t rows_ = 0, columns_ = 0, depth_ = 0, blocks_ = 0, panels_ = 0, padded_columns_ = 0, nanoseconds_ = 0;
  std::shared_ptr<const Buffer> packed_, scales_;
  Array<float> column_sums_, bias_;
};

}  // namespace

std::unique_ptr<LinearStep> NibbleProduct(const Linear& linear) { return std::make_unique<NibbleProductStep>(linear); }

}  // namespace tailor
