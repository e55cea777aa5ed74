// With stride s, output position q * s + p depends only on taps p, p + s, ... So a transposed convolution is an
// ordinary one that gives all the phases p as channels, followed by a copy that spreads them out.
#include "tensorflow_lite/ops/linear/transpose_conv.h"

#include "tensorflow_lite/core/arithmetic.h"
#include "tensorflow_lite/ops/common/shapes.h"
#include "tensorflow_lite/steps/copy.h"
#include "tensorflow_lite/steps/derive.h"

namespace tailor::ops {
namespace {

// One axis of the ordinary convolution, whose outputs are cells of `stride` phases.
struct Cells {
  Cells(const WindowAxis& axis, int64_t outputs)
      : stride(axis.stride),
        skipped(axis.padding % axis.stride),
        length(outputs),
        count(DivideUp(skipped + outputs, stride)),
        window{static_cast<int>(DivideUp(axis.size, stride)), 1, 1, 0} {
    window.padding = window.size - 1 - axis.padding / axis.stride;
  }

  // Cells that all give the same phases, from output position `at` on.
  struct Stretch {
    int64_t cell, cells, phase, phases;
  };
  Stretch From(int64_t at) const {
    const int64_t phase = (skipped + at) % stride, phases = Least(stride - phase, length - at);
    return {(skipped + at) / stride, phases == stride ? (length - at) / stride : 1, phase, phases};
  }

  int64_t stride, skipped, length, count;
  WindowAxis window;
};

Value* PhaseWeights(Program& program, Value* weights, const Window& window, const Cells& y, const Cells& x) {
  const int64_t channels = weights->shape[0], run = weights->shape[3] * SizeOf(weights->type);
  const int zero = SizeOf(weights->type) == 1 ? weights->zero_point() : 0;
  const Shape shape{SaturatingProduct(y.stride * x.stride, channels), y.window.size, x.window.size, weights->shape[3]};
  return Derive(
      program, weights, {FormTag("tcnv"), channels, run, zero, window.y.size, window.x.size, y.stride, x.stride},
      weights->type, shape, [=](const std::byte* from, std::byte* to) {
        for (int64_t phase = 0; phase < y.stride * x.stride; ++phase) {
          for (int64_t channel = 0; channel < channels; ++channel) {
            for (int64_t i = y.window.size; i-- > 0;) {
              for (int64_t j = x.window.size; j-- > 0; to += run) {
                const int64_t row = phase / x.stride + i * y.stride, column = phase % x.stride + j * x.stride;
                if (row < window.y.size && column < window.x.size) {
                  std::memcpy(to, from + ((channel * window.y.size + row) * window.x.size + column) * run, run);
                } else {
                  std::memset(to, zero, run);
                }
              }
            }
          }
        }
      });
}

void SpreadPhases(Lowering& op, Value* cells, Value* output, const Cells& y, const Cells& x) {
  auto copy = std::make_unique<CopyStep>(output);
  const int64_t channels = output->shape[3], cell = cells->shape[3], row = x.length * channels;
  for (int64_t top = 0; top < y.length;) {
    const Cells::Stretch down = y.From(top);
    for (int64_t left = 0; left < x.length;) {
      const Cells::Stretch across = x.From(left);
      copy->Add(cells,
                {.from = (down.cell * x.count + across.cell) * cell + (down.phase * x.stride + across.phase) * channels,
                 .to = top * row + left * channels,
                 .axes = {{output->shape[0], y.count * x.count * cell, y.length * row},
                          {down.cells, x.count * cell, y.stride * row},
                          {down.phases, x.stride * channels, row},
                          {across.cells, cell, x.stride * channels},
                          {across.phases * channels, 1, 1}}});
      left += across.cells * across.phases;
    }
    top += down.cells * down.phases;
  }
  op.Emit(std::move(copy));
}

Status CheckShapes(const Linear& linear) {
  TAILOR_TRY(ExpectRank(*linear.input, 4, "the input"));
  TAILOR_TRY(ExpectRank(*linear.weights, 4, "the weights"));
  const int channels = linear.input->shape[3];
  TAILOR_REQUIRE(channels > 0 && channels == linear.weights->shape[3], "the weights do not fit an input of %d channels",
                 channels);
  TAILOR_REQUIRE(linear.weights->type != DataType::kInt16, "int16 weights are not supported");
  return {};
}

}  // namespace

Status EmitTransposedConvolution(Lowering& op, const Linear& linear, LinearFactory convolution) {
  if (!linear.output->bytes) return {};
  const Shape& output = linear.output->shape;
  const Cells y(linear.window.y, output[1]), x(linear.window.x, output[2]);
  Linear phases = linear;
  phases.window = {y.window, x.window};
  phases.weights = PhaseWeights(op.program, linear.weights, linear.window, y, x);
  TAILOR_TRY(op.program.TakeError());
  // The steps keep a scale and a zero point for each channel, which may take more memory than its weights.
  TAILOR_TRY(op.program.memory.Add(int64_t{8} * phases.weights->shape[0]));
  phases.weights->quantization = RepeatChannels(op.program, *linear.weights->quantization, y.stride * x.stride);
  phases.bias = RepeatBias(op.program, linear.bias, y.stride * x.stride);
  phases.output = op.program.NewValue(linear.output->type, {output[0], y.count, x.count, phases.weights->shape[0]},
                                      linear.output->quantization);
  TAILOR_TRY(op.program.TakeError());
  op.Emit(convolution(phases));
  SpreadPhases(op, phases.output, linear.output, y, x);
  return {};
}

Status TransposeConv(Lowering& op, LinearFactory convolution) {
  TAILOR_TRY(op.Expect(3, 1, 1));
  std::vector<int64_t> output;
  TAILOR_TRY(KnownList(op, 0, 4, "the output shape", output));
  Linear linear{op.input(2), op.input(1), op.input(3)};
  TAILOR_TRY(CheckShapes(linear));
  const Shape& weights = linear.weights->shape;
  TAILOR_REQUIRE(output[0] == linear.input->shape[0] && output[3] == weights[0],
                 "the output shape must be 4 numbers: the input's batch, a height, a width, and %d channels",
                 weights[0]);
  linear.output = op.Output(0, {output[0], output[1], output[2], output[3]}, linear.input->type);
  TAILOR_TRY(op.program.TakeError());
  linear.window = {{weights[1], op.option(TransposeConvOptions::stride_h)},
                   {weights[2], op.option(TransposeConvOptions::stride_w)}};
  int unused;
  TAILOR_TRY(ResolveWindow(op.option(TransposeConvOptions::padding), output[1], linear.window.y, unused));
  TAILOR_TRY(ResolveWindow(op.option(TransposeConvOptions::padding), output[2], linear.window.x, unused));
  TAILOR_TRY(CheckOperands(op, linear, 0, op.option(TransposeConvOptions::fused_activation_function)));
  return EmitTransposedConvolution(op, linear, convolution);
}

// MediaPipe's Convolution2DTransposeBias, which works out the output's shape itself.
Status TransposeConvWithBias(Lowering& op, LinearFactory convolution) {
  TAILOR_TRY(op.Expect(3, 1));
  Linear linear{op.input(0), op.input(1), op.input(2)};
  TAILOR_TRY(CheckShapes(linear));
  TAILOR_TRY(ExpectType(*linear.weights, DataType::kFloat32, "the weights"));
  struct {
    int32_t padding, stride_x, stride_y;
  } options;
  constexpr int kSame = 1, kValid = 2;
  TAILOR_REQUIRE(op.node.custom_options.size() >= sizeof options, "its options are cut short");
  std::memcpy(&options, op.node.custom_options.data(), sizeof options);
  const Shape &input = linear.input->shape, &weights = linear.weights->shape;
  TAILOR_REQUIRE((options.padding == kSame || options.padding == kValid) && options.stride_x > 0 &&
                     options.stride_y > 0 && weights[1] > 0 && weights[2] > 0,
                 "its padding, strides or window are invalid");
  linear.window = {{weights[1], options.stride_y}, {weights[2], options.stride_x}};
  const auto length = [&](WindowAxis& axis, int64_t inputs) {
    const int64_t cropped = options.padding == kSame ? Most(0, axis.size - (inputs - 1) % axis.stride - 1) : 0;
    axis.padding = static_cast<int>(cropped / 2);
    return inputs ? (inputs - 1) * axis.stride + axis.size - cropped : 0;
  };
  linear.output =
      op.Output(0, {input[0], length(linear.window.y, input[1]), length(linear.window.x, input[2]), weights[0]},
                DataType::kFloat32);
  TAILOR_TRY(CheckOperands(op, linear, 0, 0));
  return EmitTransposedConvolution(op, linear, convolution);
}

}  // namespace tailor::ops
