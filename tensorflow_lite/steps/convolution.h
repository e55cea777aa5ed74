// Schedules a LinearStep onto the matrix product: cuts the output into blocks that fit the cache, pads and converts
// their input, and shares them among threads. Each element type derives from this and supplies the arithmetic.
#pragma once

#include "tensorflow_lite/steps/linear.h"
#include "tensorflow_lite/steps/packing.h"

namespace tailor {

class ConvolutionStep : public LinearStep {
 public:
  explicit ConvolutionStep(const Linear& linear);
  ~ConvolutionStep() override;

  Status Prepare(Program& program) final;
  Status Run(Environment& environment) final;
  void RunRows(int64_t image, Rows input, Rows output, int64_t end, Environment& environment, int thread) final;

 protected:
  struct Arithmetic {
    kernels::ProductLayout layout;
    void (*stage)(const kernels::Staging&);
    int input_size;           // of an element that `stage` reads
    bool must_stage = false;  // even where there is no padding
    bool is_signed = false;
    bool images_apart = false;  // no block may span two images
    int work_bytes_per_row = 0, work_bytes_per_result = 0;
    int finish_cost = 0;          // as for ChoosePixelGroup; 0 keeps a row of the product to one pixel
    bool reads_unpacked = false;  // Product::weight_stride works
  };

  // A product to compute, and its place in the whole.
  struct Block {
    kernels::Product product;
    int64_t image, first_row;  // rows are counted over all images
    int64_t channel;           // of its first column, in the output
    int64_t parameter;         // of its first column, in arrays of `parameter_count()`
    std::byte* work;           // scratch, as Arithmetic asked
  };

  // Called first. Sizes other than the packing's are known by then.
  virtual Status Choose(Program& program, Arithmetic& arithmetic) = 0;
  // True to be given the weights as they lie, with the columns first. Packed, each of a matrix's `rows` would cost
  // `packed_cost` vector multiplies.
  virtual bool PrefersPlainWeights(double packed_cost, int64_t rows);
  // Derives per-column parameters from the bias and the packed weights: once if both are constant, else on every run.
  virtual Status LoadParameters() = 0;
  // Returns what to read as the input.
  virtual const std::byte* BeginRun(Environment& environment);
  virtual uint8_t PaddingByte(int64_t image) const;
  virtual void Multiply(Block& block) const = 0;

  // Per-column arrays have one padded row for each packed matrix: a group of channels, or a member of a stack.
  int64_t parameter_count() const { return packing_.matrices * packing_.padded_columns(); }
  // Calls visit(parameter, channel) for every real column.
  template <class Visit>
  void ForEachColumn(const Visit& visit) const {
    for (int64_t matrix = 0; matrix < packing_.matrices; ++matrix) {
      const int64_t parameter = matrix * packing_.padded_columns(), channel = matrix % groups_ * packing_.columns;
      for (int64_t column = 0; column < packing_.columns; ++column) visit(parameter + column, channel + column);
    }
  }
  // CanRunRows, for a type that needs no BeginRun.
  bool HasFixedRows() const;
  // The weights' side of a product over one whole packed matrix.
  kernels::Product WeightsOf(int64_t matrix) const;

  int64_t images_ = 1, channels_ = 0;  // `channels_` of the input
  int64_t output_channels_ = 0;
  Packing packing_{};

 private:
  struct Extent {
    int64_t height, width;
  };

  // Where a block is, in output pixels, and the memory of its image.
  struct Place {
    int64_t image, y, x;
    Extent size;
    Rows input, output;
    int64_t matrix, first_column;
  };

  const std::byte* packed_weights() const { return packed_now_ ? packed_now_->data : constant_weights_->data(); }
  void ReadShapes();
  Status Reshape(Program& program);
  void ChooseBlocks(const ThreadPool& pool);
  Status LayOutBlocks(Environment& environment);
  const std::byte* Stage(const Place& place, std::byte* scratch) const;
  void RunTasks(const std::byte* input, int64_t first, int64_t end, Environment& environment, int thread);
  void RunBlock(const Place& place, std::byte* scratch, int thread);

  Arithmetic arithmetic_{};
  Extent input_{}, output_{};
  int64_t groups_ = 1;
  int64_t output_row_ = 0;  // elements; a row's last group of pixels may have more than are left for it

  Extent block_{}, blocks_{};  // a block's size in output pixels, and their number in an image
  int64_t column_parts_ = 1, part_columns_ = 0;

  bool staged_ = false;
  int64_t tap_pitch_ = 0;  // rows from one vertical tap to the next, as the product reads them
  int64_t row_bytes_ = 0;  // likewise
  int64_t staged_bytes_ = 0, spill_bytes_ = 0;
  Array<ptrdiff_t> row_offsets_, tap_offsets_;

  // Worked out once, since a small step runs in less time than they take.
  kernels::Product product_{};
  int64_t padded_columns_ = 0, column_bytes_ = 0, matrix_bytes_ = 0, group_bytes_ = 0, result_bytes_ = 0;

  std::shared_ptr<const Buffer> constant_weights_;
  Value* packed_now_ = nullptr;  // weights that are not constant, or are read as they lie
  bool plain_weights_ = false;
  bool parameters_vary_ = false;
};

}  // namespace tailor
