// The pooling ops, and MediaPipe's custom pair that remembers where each maximum was.
#include "tensorflow_lite/kernels/image/pool.h"

#include <cstring>

#include "tensorflow_lite/core/arithmetic.h"
#include "tensorflow_lite/ops/common/checks.h"
#include "tensorflow_lite/ops/common/parts.h"
#include "tensorflow_lite/steps/pool.h"

namespace tailor::ops {
namespace {

using kernels::PoolArgs;

// Fills in everything but the pointers and the clamp, from `args.window`.
Status ResolveGeometry(const Value& image, int padding_mode, PoolArgs& args, Shape& pooled) {
  TAILOR_TRY(ExpectRank(image, 4, "the input"));
  args.input_height = image.shape[1];
  args.input_width = image.shape[2];
  args.channels = image.shape[3];
  TAILOR_TRY(ResolveWindow(padding_mode, args.input_height, args.window.y, args.output_height));
  TAILOR_TRY(ResolveWindow(padding_mode, args.input_width, args.window.x, args.output_width));
  pooled = {image.shape[0], args.output_height, args.output_width, args.channels};
  return {};
}

// A step for a kernel that also reads or writes positions.
auto WithPositions(kernels::PoolFunction kernel, PoolArgs args, Value* image, Value* pooled, Value* positions) {
  return [=](Environment& environment) mutable -> Status {
    args.positions = positions->as<uint32_t>();
    RunPool(kernel, args, *image, *pooled, environment);
    return {};
  };
}

// A window that is the whole image gives threads one row to share. So this pools bands of it, and leaves `args` to pool
// what it returns. For floats, which do not round to steps in between.
Value* PoolBands(Lowering& op, const char* kind, kernels::PoolFunction kernel, Value* image, PoolArgs& args) {
  const int bands = static_cast<int>(PartsOf(args.input_height, image->shape.Product(2, 4)));
  Window& window = args.window;
  if (bands == 1 || image->type != DataType::kFloat32 || image->shape[0] != 1 || args.output_height > 1 ||
      window.y.size != args.input_height || window.y.padding) {
    return image;
  }
  PoolArgs first = args;
  first.window.y = {args.input_height / bands, args.input_height / bands};
  first.output_height = bands;
  first.clamp = {};
  Value* pooled = op.program.NewValue(image->type, {1, bands, args.output_width, args.channels});
  op.Emit(std::make_unique<PoolStep>(kind, image, pooled, kernel, first));
  window = {{bands, bands}, {}};
  return pooled;
}

Status LowerPool(Lowering& op, const char* kind, kernels::PoolFunction kernel) {
  TAILOR_TRY(op.Expect(1, 1));
  Value* input = op.input(0);
  PoolArgs args = {};
  args.window = {{op.option(Pool2DOptions::filter_height), op.option(Pool2DOptions::stride_h)},
                 {op.option(Pool2DOptions::filter_width), op.option(Pool2DOptions::stride_w)}};
  Shape shape;
  TAILOR_TRY(ResolveGeometry(*input, op.option(Pool2DOptions::padding), args, shape));
  TAILOR_REQUIRE(
      Least(args.window.y.size, args.input_height) * Least(args.window.x.size, args.input_width) <= INT32_MAX,
      "the window is too large");
  Value* output = op.Output(0, shape, input->type);
  TAILOR_TRY(FusedClamp(op.option(Pool2DOptions::fused_activation_function), *output, args.clamp));
  input = PoolBands(op, kind, kernel, input, args);
  op.Emit(std::make_unique<PoolStep>(kind, input, output, kernel, args));
  return {};
}

template <class Kernels>
kernels::PoolFunction KernelFor(const Lowering& op) {
  return kernels::Get<Kernels>(op.environment.isa).run;
}

template <class Kernels>
Status LowerAverage(Lowering& op) {
  return LowerPool(op, "average pool", KernelFor<Kernels>(op));
}

template <class Kernels>
Status LowerMax(Lowering& op) {
  return LowerPool(op, "max pool", KernelFor<Kernels>(op));
}

// MediaPipe stores the start of TFLite's C struct as its custom options.
Status ReadMediaPipeWindow(const Node& node, Window& window, int& padding_mode) {
  struct {
    int32_t padding, stride_w, stride_h, filter_width, filter_height, activation;
  } options;
  TAILOR_REQUIRE(node.custom_options.size() >= sizeof options, "the custom options are too short");
  std::memcpy(&options, node.custom_options.data(), sizeof options);
  TAILOR_REQUIRE(options.padding == 1 || options.padding == 2, "padding mode %d is unknown", options.padding);
  TAILOR_REQUIRE(options.activation == 0, "a fused activation is not supported here");
  TAILOR_REQUIRE(options.stride_w == options.filter_width && options.stride_h == options.filter_height,
                 "the strides must equal the window's size");
  window = {{options.filter_height, options.stride_h}, {options.filter_width, options.stride_w}};
  padding_mode = options.padding - 1;
  return {};
}

}  // namespace

Status LowerAveragePoolFloat(Lowering& op) { return LowerAverage<kernels::AveragePoolFloat>(op); }
Status LowerAveragePoolHalf(Lowering& op) { return LowerAverage<kernels::AveragePoolHalf>(op); }
Status LowerAveragePoolInt8(Lowering& op) { return LowerAverage<kernels::AveragePoolInt8>(op); }
Status LowerAveragePoolUInt8(Lowering& op) { return LowerAverage<kernels::AveragePoolUInt8>(op); }
Status LowerAveragePoolInt16(Lowering& op) { return LowerAverage<kernels::AveragePoolInt16>(op); }
Status LowerMaxPoolFloat(Lowering& op) { return LowerMax<kernels::MaxPoolFloat>(op); }
Status LowerMaxPoolInt8(Lowering& op) { return LowerMax<kernels::MaxPoolInt8>(op); }
Status LowerMaxPoolUInt8(Lowering& op) { return LowerMax<kernels::MaxPoolUInt8>(op); }
Status LowerMaxPoolInt16(Lowering& op) { return LowerMax<kernels::MaxPoolInt16>(op); }
Status LowerL2Pool(Lowering& op) { return LowerPool(op, "L2 pool", KernelFor<kernels::L2Pool>(op)); }

// The file declares the positions as float32. As in LiteRT, they are 32-bit integers all the same.
Status LowerMaxPoolWithArgmax(Lowering& op) {
  TAILOR_TRY(op.Expect(1, 2));
  Value* input = op.input(0);
  PoolArgs args = {};
  int padding_mode;
  Shape shape;
  TAILOR_TRY(ReadMediaPipeWindow(op.node, args.window, padding_mode));
  TAILOR_TRY(ResolveGeometry(*input, padding_mode, args, shape));
  TAILOR_REQUIRE(int64_t{args.window.y.size} * args.window.x.size <= Most(input->shape.Product(1, 3), 1 << 10),
                 "the window is much larger than the input");
  Value* output = op.Output(0, shape, DataType::kFloat32);
  Value* positions = op.Output(1, shape, DataType::kFloat32);
  op.Emit("max pool with positions", {input}, {output, positions},
          WithPositions(KernelFor<kernels::ArgMaxPool>(op), args, input, output, positions));
  return {};
}

Status LowerMaxUnpool(Lowering& op) {
  TAILOR_TRY(op.Expect(2, 1));
  Value *input = op.input(0), *positions = op.input(1);
  TAILOR_TRY(ExpectRank(*input, 4, "the input"));
  TAILOR_REQUIRE(SizeOf(positions->type) == 4 && positions->shape == input->shape, "the positions are %s, for %s",
                 positions->Describe().c_str(), input->Describe().c_str());
  PoolArgs args = {};
  int padding_mode;
  TAILOR_TRY(ReadMediaPipeWindow(op.node, args.window, padding_mode));
  Shape shape = input->shape;
  shape.Set(1, int64_t{shape[1]} * args.window.y.size);
  shape.Set(2, int64_t{shape[2]} * args.window.x.size);
  Value* output = op.Output(0, shape, DataType::kFloat32);
  TAILOR_TRY(op.program.TakeError());
  TAILOR_TRY(ResolveGeometry(*output, padding_mode, args, shape));
  op.Emit("max unpool", {input, positions}, {output},
          WithPositions(KernelFor<kernels::MaxUnpool>(op), args, output, input, positions));
  return {};
}

}  // namespace tailor::ops
