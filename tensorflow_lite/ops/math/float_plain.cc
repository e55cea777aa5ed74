// Float and complex ops that models seldom spend time in, as loops over single elements.
#include <algorithm>
#include <cmath>

#include "tensorflow_lite/ops/math/float.h"

namespace tailor::ops {
namespace {

using kernels::kPlain;
using kernels::MapParams;

constexpr uint8_t kLibraryCall = 200;

template <class T>
struct Complex {
  T real, imaginary;
};

float Power(float a, float b) { return std::pow(a, b); }
float Square(float a) { return a * a; }
float Cube(float a) { return static_cast<float>(double{a} * a * a); }

float FloorMod(float a, float b) {
  const float remainder = std::fmod(a, b);
  return remainder != 0 && (remainder < 0) != (b < 0) ? remainder + b : remainder;
}

template <class T>
T Atan2(T y, T x) {
  return std::atan2(y, x);
}

template <class T>
T Sign(T a) {
  return static_cast<T>((a > 0) - (a < 0));
}

template <class T>
T Real(Complex<T> z) {
  return z.real;
}

template <class T>
T Imaginary(Complex<T> z) {
  return z.imaginary;
}

double Magnitude(Complex<double> z) { return std::hypot(z.real, z.imaginary); }

Complex<float> Multiply(Complex<float> a, Complex<float> b) {
  return {a.real * b.real - a.imaginary * b.imaginary, a.real * b.imaginary + a.imaginary * b.real};
}

// p is the step and q its inverse.
float SnapToSteps(float a, const MapParams& params) {
  const float above_least = std::min(std::max(a, params.clamp.min), params.clamp.max) - params.clamp.min;
  return std::round(above_least * params.q) * params.p + params.clamp.min;
}

template <class T>
int32_t Bucket(T a, const MapParams& params) {
  const auto& boundaries = *static_cast<const std::vector<float>*>(params.table);
  return static_cast<int32_t>(std::upper_bound(boundaries.begin(), boundaries.end(), a) - boundaries.begin());
}

// Applies one operation to all of the node's inputs.
Status Emit(Lowering& op, int inputs, Operation operation) {
  Shape shape;
  TAILOR_TRY(BroadcastInputs(op, inputs, shape));
  Formula formula(shape);
  const auto read = [&](Value* value) { return IsHalf(value->type) ? ReadFloat(formula, value) : formula.Read(value); };
  const int first = read(op.input(0));
  formula.Apply(std::move(operation), first, inputs > 1 ? read(op.input(1)) : kNoTerm);
  return EmitFloatFormula(op, formula);
}

}  // namespace

Status LowerFloatPow(Lowering& op) {
  Shape shape;
  TAILOR_TRY(BroadcastInputs(op, 2, shape));
  if (float exponent; IsFloatScalar(op.input(1), exponent) && (exponent == 2 || exponent == 3)) {
    Formula formula(shape);
    formula.Apply({.kernel = exponent == 2 ? kPlain<Square> : kPlain<Cube>, .cost = 8}, formula.Read(op.input(0)));
    return EmitFormula(op, formula);
  }
  return Emit(op, 2, {.kernel = kPlain<Power>, .cost = kLibraryCall});
}

Status LowerFloatFloorMod(Lowering& op) { return Emit(op, 2, {.kernel = kPlain<FloorMod>, .cost = kLibraryCall}); }

Status LowerAtan2(Lowering& op) {
  TAILOR_TRY(op.Expect(2, 1));
  const bool wide = op.input(0)->type == DataType::kFloat64;
  return Emit(op, 2,
              {.kernel = wide ? kPlain<Atan2<double>> : kPlain<Atan2<float>>,
               .type = wide ? DataType::kFloat64 : DataType::kFloat32,
               .cost = kLibraryCall});
}

Status LowerSign(Lowering& op) {
  TAILOR_TRY(op.Expect(1, 1));
  const DataType type = op.input(0)->type;
  const auto kernel = type == DataType::kFloat32 ? kPlain<Sign<float>>
                      : type == DataType::kInt32 ? kPlain<Sign<int32_t>>
                                                 : kPlain<Sign<double>>;
  return Emit(op, 1, {.kernel = kernel, .type = type, .cost = 6});
}

Status LowerComplexPart(Lowering& op) {
  static constexpr kernels::MapKernel kKernels[][2] = {{kPlain<Real<float>>, kPlain<Real<double>>},
                                                       {kPlain<Imaginary<float>>, kPlain<Imaginary<double>>},
                                                       {nullptr, kPlain<Magnitude>}};
  TAILOR_TRY(op.Expect(1, 1));
  const int part = op.node.op == OpCode::REAL ? 0 : op.node.op == OpCode::IMAG ? 1 : 2;
  const bool wide = op.input(0)->type == DataType::kComplex128;
  return Emit(op, 1,
              {.kernel = kKernels[part][wide], .type = wide ? DataType::kFloat64 : DataType::kFloat32, .cost = 30});
}

Status LowerComplexMul(Lowering& op) {
  TAILOR_REQUIRE(!ActivationOf(op.node), "complex numbers take no fused activation");
  return Emit(op, 2, {.kernel = kPlain<Multiply>, .type = DataType::kComplex64, .cost = 20});
}

Status LowerFakeQuant(Lowering& op) {
  const float min = op.option(FakeQuantOptions::min), max = op.option(FakeQuantOptions::max);
  const int bits = op.option(FakeQuantOptions::num_bits);
  TAILOR_REQUIRE(!op.option(FakeQuantOptions::narrow_range), "narrow_range is for weights, and is not supported");
  TAILOR_REQUIRE(bits >= 1 && bits <= 30, "num_bits must be from 1 to 30, not %d", bits);
  TAILOR_REQUIRE(min < max, "the range from %g to %g is empty", min, max);
  // The range moves so that zero falls on a step.
  const auto steps = static_cast<float>((1 << bits) - 1);
  const float step = (max - min) / steps, zero = std::round(std::clamp(-min / step, 0.0f, steps));
  return Emit(
      op, 1,
      {.kernel = kPlain<SnapToSteps>, .cost = 100, .params = {step, 1 / step, {-zero * step, (steps - zero) * step}}});
}

Status LowerBucketize(Lowering& op) {
  TAILOR_TRY(op.Expect(1, 1));
  auto boundaries = std::make_shared<std::vector<float>>(op.option(BucketizeOptions::boundaries));
  TAILOR_REQUIRE(std::is_sorted(boundaries->begin(), boundaries->end()), "the boundaries must be sorted");
  const DataType type = op.input(0)->type;
  const auto kernel = type == DataType::kFloat32 ? kPlain<Bucket<float>>
                      : type == DataType::kInt32 ? kPlain<Bucket<int32_t>>
                      : type == DataType::kInt64 ? kPlain<Bucket<int64_t>>
                                                 : kPlain<Bucket<double>>;
  return Emit(op, 1,
              {.kernel = kernel, .type = DataType::kInt32, .cost = kLibraryCall, .table = std::move(boundaries)});
}

}  // namespace tailor::ops
