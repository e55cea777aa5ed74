// A 3-D convolution is a 2-D one for each output slice, over the input slices under its window laid side by side as
// channels.
#include "tensorflow_lite/core/arithmetic.h"
#include "tensorflow_lite/ops/common/shapes.h"
#include "tensorflow_lite/ops/linear/transpose_conv.h"
#include "tensorflow_lite/steps/copy.h"
#include "tensorflow_lite/steps/derive.h"

namespace tailor::ops {
namespace {

struct Volume {
  Linear linear;
  WindowAxis depth;
};

Status ReadVolume(Lowering& op, int input_position, int input_channel_axis, Volume& volume) {
  Linear& linear = volume.linear = {op.input(input_position), op.input(1), op.input(input_position ? 3 : 2)};
  TAILOR_TRY(ExpectRank(*linear.input, 5, "the input"));
  TAILOR_TRY(ExpectRank(*linear.weights, 5, "the weights"));
  TAILOR_TRY(ExpectType(*linear.weights, DataType::kFloat32, "the weights"));
  const Shape& weights = linear.weights->shape;
  const int channels = linear.input->shape[4];
  TAILOR_REQUIRE(channels > 0 && channels == weights[input_channel_axis],
                 "the weights do not fit an input of %d channels", channels);
  using Options = Conv3DOptions;
  volume.depth = {weights[0], op.option(Options::stride_d), op.option(Options::dilation_d_factor)};
  linear.window = {{weights[1], op.option(Options::stride_h), op.option(Options::dilation_h_factor)},
                   {weights[2], op.option(Options::stride_w), op.option(Options::dilation_w_factor)}};
  return {};
}

// Sets the paddings for a convolution over `over`, and gives its result's depth, height and width.
Status ResolveVolume(Lowering& op, const Shape& over, Volume& volume, int (&lengths)[3]) {
  WindowAxis* axes[] = {&volume.depth, &volume.linear.window.y, &volume.linear.window.x};
  for (int i = 0; i < 3; ++i)
    TAILOR_TRY(ResolveWindow(op.option(Conv3DOptions::padding), over[1 + i], *axes[i], lengths[i]));
  return {};
}

Value* UnfoldInput(Program& program, Value* input, const WindowAxis& axis, int64_t slices, bool transposed) {
  const Shape in = input->shape;
  const int64_t pixels = in.Product(2, 4), run = in[4] * sizeof(float);
  const Shape shape{in[0] * slices, in[2], in[3], int64_t{axis.size} * in[4]};
  return Derive(program, input,
                {FormTag("unfd"), in[0], in[1], pixels, run, slices, axis.size, axis.stride, axis.dilation,
                 axis.padding, transposed},
                DataType::kFloat32, shape, [=](const std::byte* from, std::byte* to) {
                  for (int64_t image = 0; image < in[0] * slices; ++image) {
                    for (int64_t tap = 0; tap < axis.size; ++tap) {
                      const int64_t slice = image % slices, shift = tap * axis.dilation - axis.padding;
                      int64_t source = slice * axis.stride + shift;
                      if (transposed) source = (slice - shift) % axis.stride ? -1 : (slice - shift) / axis.stride;
                      std::byte* target = to + (image * pixels * axis.size + tap) * run;
                      for (int64_t pixel = 0; pixel < pixels; ++pixel, target += axis.size * run) {
                        if (source < 0 || source >= in[1]) {
                          std::memset(target, 0, run);
                        } else {
                          std::memcpy(target, from + ((image / slices * in[1] + source) * pixels + pixel) * run, run);
                        }
                      }
                    }
                  }
                });
}

// As [N, height, width, depth * C]. A transposed convolution has no dilation of its own, so its taps are spread out
// here.
Value* FlattenWeights(Program& program, Value* weights, Window& window, bool transposed) {
  const Shape stored = weights->shape;
  const int64_t outputs = stored[transposed ? 3 : 4], inputs = stored[transposed ? 4 : 3], depth = stored[0] * inputs;
  int64_t step_y = 1, step_x = 1;
  if (transposed) {
    window.y.size = (window.y.size - 1) * (step_y = std::exchange(window.y.dilation, 1)) + 1;
    window.x.size = (window.x.size - 1) * (step_x = std::exchange(window.x.dilation, 1)) + 1;
  }
  const Shape shape{outputs, window.y.size, window.x.size, depth};
  const int64_t tap = outputs * inputs;
  return Derive(program, weights,
                {FormTag("flat"), stored[0], stored[1], stored[2], outputs, inputs, step_y, step_x, transposed},
                DataType::kFloat32, shape, [=](const std::byte* from, std::byte* to) {
                  std::memset(to, 0, shape.size() * sizeof(float));
                  Piece piece{.axes = {{outputs, transposed ? inputs : 1, shape.Product(1, 4)},
                                       {stored[1], stored[2] * tap, step_y * shape[2] * depth},
                                       {stored[2], tap, step_x * depth},
                                       {stored[0], stored.Product(1, 3) * tap, inputs},
                                       {inputs, transposed ? 1 : outputs, 1}}};
                  piece.Simplify();
                  Mover(std::move(piece), sizeof(float))(from, to);
                });
}

Status Flatten(Lowering& op, Volume& volume, const Shape& output, bool transposed) {
  Linear& linear = volume.linear;
  linear.output = op.Output(0, output, DataType::kFloat32);
  TAILOR_TRY(CheckOperands(op, linear, transposed ? 3 : 4, op.option(Conv3DOptions::fused_activation_function)));
  linear.input = UnfoldInput(op.program, linear.input, volume.depth, output[1], transposed);
  linear.weights = FlattenWeights(op.program, linear.weights, linear.window, transposed);
  linear.output = op.program.NewView(linear.output, {output.Product(0, 2), output[2], output[3], output[4]});
  return op.program.TakeError();
}

}  // namespace

Status Conv3d(Lowering& op, LinearFactory convolution) {
  TAILOR_TRY(op.Expect(2, 1, 1));
  Volume volume;
  TAILOR_TRY(ReadVolume(op, 0, 3, volume));
  int lengths[3];
  TAILOR_TRY(ResolveVolume(op, volume.linear.input->shape, volume, lengths));
  TAILOR_TRY(Flatten(
      op, volume, {volume.linear.input->shape[0], lengths[0], lengths[1], lengths[2], volume.linear.weights->shape[4]},
      false));
  op.Emit(convolution(volume.linear));
  return {};
}

Status Conv3dTranspose(Lowering& op, LinearFactory convolution) {
  TAILOR_TRY(op.Expect(3, 1, 1));
  std::vector<int64_t> lengths;
  TAILOR_TRY(KnownList(op, 0, 5, "the output shape", lengths));
  Volume volume;
  TAILOR_TRY(ReadVolume(op, 2, 4, volume));
  Shape output;
  for (int64_t length : lengths) output.Append(length);
  TAILOR_TRY(CheckSize(DataType::kFloat32, output));
  const Shape& input = volume.linear.input->shape;

  int expected[3];
  TAILOR_TRY(ResolveVolume(op, output, volume, expected));
  TAILOR_REQUIRE((input == Shape{output[0], expected[0], expected[1], expected[2], input[4]}) &&
                     output[4] == volume.linear.weights->shape[3],
                 "the output shape %s does not fit the input and the weights", output.ToString().c_str());
  TAILOR_TRY(Flatten(op, volume, output, true));
  return EmitTransposedConvolution(op, volume.linear, convolution);
}

}  // namespace tailor::ops
