// Steps that multiply by weights: convolutions, fully connected layers and matrix products.
#pragma once

#include <memory>

#include "tensorflow_lite/core/arithmetic.h"
#include "tensorflow_lite/core/array.h"
#include "tensorflow_lite/core/window.h"
#include "tensorflow_lite/plan/program.h"

namespace tailor {

// How many input positions `outputs` consecutive outputs reach over.
inline int64_t Reach(const WindowAxis& axis, int64_t outputs) {
  return (outputs - 1) * axis.stride + int64_t{axis.size - 1} * axis.dilation + 1;
}

// A stretch of positions that may overhang an axis, as the padding before it, its own positions and the padding after.
struct Overlap {
  Overlap(int64_t start, int64_t length, int64_t axis_length)
      : before(Least(Most(-start, 0), length)),
        first(start + before),
        inside(Most(0, Least(start + length, axis_length) - first)),
        after(length - before - inside) {}

  const int64_t before, first, inside, after;  // `first` is the first position inside, if there is one
};

// Elementwise work that a step applies to each block of its output while that is still in cache.
class Finisher {
 public:
  virtual ~Finisher() = default;
  // The shared scratch belongs to the step, so a finisher keeps its own.
  virtual Status Prepare(Program& program) = 0;
  // Before the blocks of a run, on the calling thread.
  virtual void Begin() = 0;
  // Updates in place the `count` elements at `data`, which are elements [first, first + count) of the output.
  virtual void Finish(int64_t first, int64_t count, std::byte* data, int thread) = 0;
};

// output = clamp(input * weights + bias). Types and shapes are the caller's to check. The weights are
//   - [N, height, width, C / groups] for a convolution of [batch, H, W, C];
//   - [1, height, width, N] for a depthwise convolution;
//   - [N, K] for a fully connected layer, whose input is any shape that divides into rows of K.
struct Linear {
  Value* input;
  Value* weights;
  Value* bias;  // [N], or null
  Value* output;
  Window window;
  Clamp clamp;

  // The weights are stored the other way round, with N last.
  bool columns_last = false;
  // For a matrix product, whose input and weights are stacks of matrices: the two that make each matrix of the output.
  struct Pair {
    int32_t input, weights;
  };
  std::vector<Pair> pairs;

  // For NibbleProduct: how many weights of a row share a scale, and [N, K / block_size] constant float16 or float32
  // scales, if the weights have none of their own.
  int block_size = 0;
  Value* block_scales = nullptr;

  // For int16 results. LiteRT's rule depends on the op and on the type of its bias.
  enum class Rounding : uint8_t {
    kShortMultiplier,  // a multiplier of 16 bits, with ties upward
    kTwice,            // one of 32 bits, rounded after the multiplication and again after the shift
    kExact,            // the real one, with ties away from zero
  };
  Rounding rounding = Rounding::kShortMultiplier;
  // The weights were int16, and are now a stack of their low bytes, less 128, and then of their high bytes.
  bool split_weights = false;
};

// inputs[0] is the input and outputs[0] the output; rewrites may replace them, and change the fields below. Weights and
// bias are among `inputs` only when they are not constant.
class LinearStep : public Step {
 public:
  LinearStep(const char* kind, const Linear& linear);
  ~LinearStep() override;
  LinearStep* AsLinear() final { return this; }

  Value* input() const { return inputs[0]; }
  Value* output() const { return outputs[0]; }

  // Rows of one image, as they lie in memory from row `first` on. A depthwise step also reads them from a ring, in
  // which the row `period` after the first is back at the start.
  struct Rows {
    std::byte* data;
    int64_t first = 0, period = INT64_MAX;
  };
  // True if the step can compute a part of an image by itself. Set `by_rows` before Prepare to use that in place of
  // Run.
  virtual bool CanRunRows() const;
  bool by_rows = false;
  // Computes output rows [output.first, end) of an image; `input` holds the rows that they read. The caller begins the
  // finisher.
  virtual void RunRows(int64_t image, Rows input, Rows output, int64_t end, Environment& environment, int thread);

  Value* weights;
  Value* bias;
  Window window;  // padding is the input's zero point, or 0.0
  Clamp clamp;
  bool columns_last;
  std::vector<Linear::Pair> pairs;
  // Set if its method suits only its present strides and dilations: makes a step that suits any.
  std::unique_ptr<LinearStep> (*general_method)(const Linear&) = nullptr;
  std::unique_ptr<Finisher> finisher;  // whoever sets it adds the values that it reads to `inputs`

  // Set by Prepare: a rough time on one thread, and how many rows RunRows is best given a multiple of.
  int64_t nanoseconds = 0, band_rows = 1;

  // Step::kind is one of these. The first two take images; a matrix product's weights are its right side.
  static constexpr char kConvolution[] = "convolution";
  static constexpr char kDepthwise[] = "depthwise";
  static constexpr char kFullyConnected[] = "fully connected";
  static constexpr char kMatrixProduct[] = "matrix product";
};

// Each factory has a target of its own, so that only the selected ones are compiled. A step may own the result and run
// it on values of its own, setting their `data` before each Run, as recurrent ops do.

// :convolution_float
std::unique_ptr<LinearStep> FloatConvolution(const Linear& linear);
// :convolution_choice. Likewise for 4-D weights with N first, by Winograd's method where that is faster.
std::unique_ptr<LinearStep> FloatImageConvolution(const Linear& linear);
// :convolution_int8. The input and output are int8 or uint8, the weights that or int4, the bias int32.
std::unique_ptr<LinearStep> Int8Convolution(const Linear& linear);
// :convolution_sums. Likewise, but the output is int32: the exact sums, zero points removed and bias added.
std::unique_ptr<LinearStep> SumConvolution(const Linear& linear);
// :convolution_int16. The weights are int8 or int4, the bias int32 or int64. The input and output are int16.
std::unique_ptr<LinearStep> Int16Convolution(const Linear& linear);
// :convolution_dynamic. Float input, bias and output with int8 or int4 weights; each row or image is quantized on the
// way.
std::unique_ptr<LinearStep> DynamicConvolution(const Linear& linear);
// :nibble_product. Likewise for a fully connected layer with constant int4 weights, which stay two to a byte.
std::unique_ptr<LinearStep> NibbleProduct(const Linear& linear);
inline constexpr int kNibbleBlockMultiple = 8;

// :depthwise_float, :depthwise_int8 and :depthwise_int16, for as many output channels as input channels.
std::unique_ptr<LinearStep> FloatDepthwise(const Linear& linear);
std::unique_ptr<LinearStep> Int8Depthwise(const Linear& linear);
std::unique_ptr<LinearStep> Int16Depthwise(const Linear& linear);

}  // namespace tailor
