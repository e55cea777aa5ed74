// RESIZE_BILINEAR and RESIZE_NEAREST_NEIGHBOR.
#include "tensorflow_lite/steps/resize.h"

#include <cmath>

#include "tensorflow_lite/core/arithmetic.h"
#include "tensorflow_lite/kernels/image/bilinear.h"
#include "tensorflow_lite/kernels/image/nearest.h"
#include "tensorflow_lite/ops/common/checks.h"
#include "tensorflow_lite/ops/common/shapes.h"

namespace tailor::ops {
namespace {

using kernels::BilinearTap;

// How the positions along one axis of the output map to the input.
struct Axis {
  int input, output;
  bool align_corners, half_pixel_centers;

  int ends() const { return align_corners && output > 1; }
  float scale() const { return static_cast<float>(input - ends()) / static_cast<float>(output - ends()); }
  float centre(int position) const { return static_cast<float>(position) + (half_pixel_centers ? 0.5f : 0); }
  int32_t Inside(int64_t position) const { return static_cast<int32_t>(Least(Most(position, 0), input - 1)); }
};

// Checks the node and makes its output, which is null if nothing is left to compute.
Status ResolveResize(Lowering& op, bool align_corners, bool half_pixel_centers, Axis (&axes)[2], Value*& output) {
  TAILOR_TRY(op.Expect(2, 1));
  std::vector<int64_t> size;
  TAILOR_TRY(KnownList(op, 1, 2, "the size", size));
  Value* input = op.input(0);
  TAILOR_TRY(ExpectRank(*input, 4, "the input"));
  TAILOR_REQUIRE(size[0] > 0 && size[1] > 0, "the size must be two positive numbers");
  const Shape& shape = input->shape;
  TAILOR_REQUIRE(shape[1] > 0 && shape[2] > 0, "the input %s has no pixels", input->Describe().c_str());
  const Shape resized = {shape[0], size[0], size[1], shape[3]};
  TAILOR_TRY(CheckSize(input->type, resized));

  for (int axis : {0, 1}) axes[axis] = {shape[axis + 1], resized[axis + 1], align_corners, half_pixel_centers};

  output = nullptr;
  if (resized == shape && !(align_corners && half_pixel_centers)) {
    op.Bind(0, input);
  } else if (Value* made = op.Output(0, resized, input->type); made->bytes) {
    output = made;
  }
  return {};
}

BilinearTap ExactTap(const Axis& axis, int position) {
  const float source = axis.centre(position) * axis.scale() - axis.centre(0);
  const float below = std::floor(source);
  const auto first = static_cast<int64_t>(below);
  return {axis.Inside(first), axis.Inside(first + (source > below)), source - below};
}

// LiteRT's int16 kernel steps through the input in units of 1/1024.
BilinearTap FixedPointTap(const Axis& axis, int position) {
  const int64_t steps = axis.output - axis.ends();
  const int64_t scale = (int64_t{axis.input - axis.ends()} * 1024 + steps / 2) / steps;
  const int64_t source = position * scale + (axis.half_pixel_centers ? scale / 2 - 512 : 0);
  return {axis.Inside(source >> 10), axis.Inside((source + 1023) >> 10), static_cast<float>(source & 1023) / 1024};
}

// Keeps a tap for each row of the output, and then one for each column.
template <class Tap>
class TappedStep : public ResizeStep {
 public:
  using Rule = Tap (*)(const Axis&, int position);

  TappedStep(Value* input, Value* output, const Axis (&axes)[2], Rule rule)
      : ResizeStep(input, output, std::is_same_v<Tap, BilinearTap>), axes_{axes[0], axes[1]}, rule_(rule) {}

  Status Prepare(Program& program) override {
    const int64_t bytes = (int64_t{axes_[0].output} + axes_[1].output) * sizeof(Tap);
    TAILOR_TRY(program.memory.Add(bytes));
    TAILOR_TRY(taps_.Allocate(bytes));
    Tap* next = taps_.as<Tap>();
    for (const Axis& axis : axes_) {
      for (int position = 0; position < axis.output; ++position) *next++ = rule_(axis, position);
    }
    return {};
  }

 protected:
  // The arguments that both kernels take.
  template <class Args>
  Args Geometry() const {
    return {.input = inputs[0]->data,
            .output = outputs[0]->data,
            .rows = taps_.as<Tap>(),
            .columns = taps_.as<Tap>() + axes_[0].output,
            .input_height = axes_[0].input,
            .input_width = axes_[1].input,
            .output_height = axes_[0].output,
            .output_width = axes_[1].output};
  }

 private:
  const Axis axes_[2];
  const Rule rule_;
  Buffer taps_;
};

class BilinearStep final : public TappedStep<BilinearTap> {
 public:
  BilinearStep(Value* input, Value* output, const Axis (&axes)[2], Rule rule, kernels::BilinearFunction function)
      : TappedStep(input, output, axes, rule), function_(function) {}

  Status Prepare(Program& program) override {
    TAILOR_TRY(TappedStep::Prepare(program));
    return program.environment.ReserveScratch((outputs[0]->shape.Product(2, 4) + kernels::kBilinearLineSlack) * 8);
  }

  Status Run(Environment& environment) override {
    const Value& output = *outputs[0];
    auto args = Geometry<kernels::BilinearArgs>();
    args.channels = output.shape[3];
    args.clamp = clamp;
    environment.pool.ParallelFor(
        output.shape.Product(0, 2), output.size() / 10,
        [&](int64_t begin, int64_t end, int thread) { function_(args, begin, end, environment.scratch(thread)); });
    return {};
  }

 private:
  const kernels::BilinearFunction function_;
};

Status LowerBilinear(Lowering& op, kernels::BilinearFunction kernel, BilinearTap (*tap)(const Axis&, int) = ExactTap) {
  const bool align_corners = op.option(ResizeBilinearOptions::align_corners);
  const bool half_pixel_centers = op.option(ResizeBilinearOptions::half_pixel_centers);
  TAILOR_REQUIRE(!(align_corners && half_pixel_centers), "align_corners and half_pixel_centers exclude each other");
  Axis axes[2];
  Value* output;
  TAILOR_TRY(ResolveResize(op, align_corners, half_pixel_centers, axes, output));
  if (!output) return {};
  op.Emit(std::make_unique<BilinearStep>(op.input(0), output, axes, tap, kernel));
  return {};
}

int32_t NearestTap(const Axis& axis, int position) {
  const float source = axis.centre(position) * axis.scale();
  return axis.Inside(static_cast<int64_t>(axis.align_corners ? std::round(source) : source));
}

class NearestStep final : public TappedStep<int32_t> {
 public:
  using TappedStep::TappedStep;

  Status Run(Environment& environment) override {
    const Value& output = *outputs[0];
    auto args = Geometry<kernels::NearestArgs>();
    args.pixel_bytes = output.shape[3] * SizeOf(output.type);
    environment.pool.ParallelFor(output.shape.Product(0, 2), output.bytes / 30,
                                 [&](int64_t begin, int64_t end, int) { ResizeNearest(args, begin, end); });
    return {};
  }
};

}  // namespace

Status LowerBilinearFloat(Lowering& op) {
  return LowerBilinear(op, kernels::Get<kernels::BilinearFloat>(op.environment.isa).run);
}
Status LowerBilinearInt8(Lowering& op) {
  return LowerBilinear(op, kernels::Get<kernels::BilinearInt8>(op.environment.isa).run);
}
Status LowerBilinearUInt8(Lowering& op) {
  return LowerBilinear(op, kernels::Get<kernels::BilinearUInt8>(op.environment.isa).run);
}
Status LowerBilinearInt16(Lowering& op) {
  return LowerBilinear(op, kernels::Get<kernels::BilinearInt16>(op.environment.isa).run, FixedPointTap);
}

Status LowerResizeNearest(Lowering& op) {
  Axis axes[2];
  Value* output;
  TAILOR_TRY(ResolveResize(op, op.option(ResizeNearestNeighborOptions::align_corners),
                           op.option(ResizeNearestNeighborOptions::half_pixel_centers), axes, output));
  if (!output) return {};
  op.Emit(std::make_unique<NearestStep>(op.input(0), output, axes, NearestTap));
  return {};
}

}  // namespace tailor::ops
