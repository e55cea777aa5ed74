// RFFT2D: a real transform of each row, then a complex one of each column.
#include "tensorflow_lite/kernels/signal/fft.h"

#include <cmath>
#include <cstring>
#include <numbers>

#include "tensorflow_lite/core/arithmetic.h"
#include "tensorflow_lite/ops/common/checks.h"
#include "tensorflow_lite/ops/common/shapes.h"

namespace tailor::ops {
namespace {

using kernels::SplitComplex;

// Equal arrays of floats, one after another, with the margins that the kernels need.
class Arrays {
 public:
  Arrays(std::byte* memory, int64_t length) : first_(reinterpret_cast<float*>(memory)), stride_(Stride(length)) {}
  static int64_t Bytes(int count, int64_t length) { return (count * Stride(length) + kernels::kFftMargin) * 4; }

  float* operator[](int index) const { return first_ + kernels::kFftMargin + index * stride_; }
  SplitComplex Pair(int index) const { return {(*this)[index], (*this)[index + 1]}; }

 private:
  static int64_t Stride(int64_t length) { return RoundUp(length, 16) + kernels::kFftMargin; }

  float* first_;
  size_t stride_;
};

struct Tables {
  Status Fill(size_t length) {
    TAILOR_TRY(memory.AllocateZeroed(Arrays::Bytes(5, length)));
    const Arrays arrays(memory.data(), length);
    auto* reversed = reinterpret_cast<uint32_t*>(arrays[4]);
    plan = {length, arrays.Pair(0), arrays.Pair(2), reversed};
    for (size_t k = 1; k < length; ++k) reversed[k] = reversed[k / 2] / 2 + k % 2 * (length / 2);
    for (size_t k = 0; k <= length; ++k) {
      const double angle = std::numbers::pi * k / length;
      plan.real_twiddles.real[k] = static_cast<float>(std::cos(angle));
      plan.real_twiddles.imaginary[k] = k == length ? 0 : static_cast<float>(-std::sin(angle));
      if (k % 2) continue;
      plan.twiddles.real[k / 2] = plan.real_twiddles.real[k];
      plan.twiddles.imaginary[k / 2] = plan.real_twiddles.imaginary[k];
    }
    return {};
  }

  Buffer memory;
  kernels::FftPlan plan;
};

class FftStep final : public Step {
 public:
  FftStep(Value* input, Value* output, int64_t height, int64_t width)
      : Step("FFT", {input}, {output}), height_(height), width_(width), points_(width / 2 + 1) {}

  Status Prepare(Program& program) override {
    TAILOR_TRY(row_tables_.Fill(Most(width_ / 2, 1)));
    TAILOR_TRY(column_tables_.Fill(height_));
    return program.environment.ReserveScratch(Arrays::Bytes(6, longest()));
  }

  Status Run(Environment& environment) override {
    const auto& kernels = kernels::Get<kernels::FftKernels>(environment.isa);
    const int64_t size = outputs[0]->size();
    environment.pool.ParallelFor(size / points_, size, [&](int64_t begin, int64_t end, int thread) {
      const Arrays scratch(environment.scratch(thread), longest());
      for (int64_t row = begin; row < end; ++row) TransformRow(kernels, row, scratch);
    });
    if (height_ == 1) return {};
    environment.pool.ParallelFor(size / height_, 2 * size, [&](int64_t begin, int64_t end, int thread) {
      const Arrays scratch(environment.scratch(thread), longest());
      for (int64_t column = begin; column < end; ++column) TransformColumn(kernels, column, scratch);
    });
    return {};
  }

 private:
  int64_t longest() const { return Most(points_, height_); }

  // The input is cropped, or padded with zeros, to the transform's size.
  void TransformRow(const kernels::FftKernels& kernels, int64_t row, const Arrays& scratch) const {
    const Value& input = *inputs[0];
    const int64_t input_height = input.shape[input.rank() - 2], input_width = input.shape.back();
    const int64_t present = row % height_ < input_height ? Least(input_width, width_) : 0;
    float* samples = scratch[4];
    if (present) {
      std::memcpy(samples, input.as<float>() + (row / height_ * input_height + row % height_) * input_width,
                  present * 4);
    }
    std::memset(samples + present, 0, (2 * points_ - present) * 4);
    if (present && width_ > 1) kernels.real(row_tables_.plan, samples, scratch.Pair(0), scratch.Pair(2));
    std::memcpy(outputs[0]->as<float>() + row * 2 * points_, samples, points_ * 8);
  }

  void TransformColumn(const kernels::FftKernels& kernels, int64_t column, const Arrays& scratch) const {
    float* top = outputs[0]->as<float>() + 2 * (column / points_ * height_ * points_ + column % points_);
    const SplitComplex data = scratch.Pair(0);
    for (int64_t y = 0; y < height_; ++y) {
      data.real[y] = top[2 * y * points_];
      data.imaginary[y] = top[2 * y * points_ + 1];
    }
    const SplitComplex result = kernels.complex(column_tables_.plan, data, scratch.Pair(2));
    for (int64_t y = 0; y < height_; ++y) {
      top[2 * y * points_] = result.real[y];
      top[2 * y * points_ + 1] = result.imaginary[y];
    }
  }

  const int64_t height_, width_, points_;
  Tables row_tables_, column_tables_;
};

}  // namespace

Status LowerRfft2d(Lowering& op) {
  TAILOR_TRY(op.Expect(2, 1));
  std::vector<int64_t> lengths;
  TAILOR_TRY(KnownList(op, 1, 2, "the list of FFT lengths", lengths));
  Value* input = op.input(0);
  TAILOR_REQUIRE(input->rank() >= 2, "the input must have at least 2 dimensions");

  for (int64_t length : lengths) {
    TAILOR_REQUIRE(length > 0 && length <= INT32_MAX && (length & (length - 1)) == 0,
                   "the FFT length %lld is not a power of two below 2^31", static_cast<long long>(length));
  }
  Shape shape = input->shape;
  shape.Set(shape.rank() - 2, lengths[0]);
  shape.Set(shape.rank() - 1, lengths[1] / 2 + 1);
  op.Emit(std::make_unique<FftStep>(input, op.Output(0, shape, DataType::kComplex64), lengths[0], lengths[1]));
  return {};
}

}  // namespace tailor::ops
