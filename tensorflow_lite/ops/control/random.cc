// Random numbers from the Philox 4x32-10 generator, drawn so that a seeded op gives LiteRT's sequence.
#include <algorithm>
#include <bit>
#include <cmath>

#include "tensorflow_lite/ops/common/checks.h"
#include "tensorflow_lite/ops/common/shapes.h"
#include "tensorflow_lite/ops/control/resources.h"
#include "tensorflow_lite/plan/clock.h"

namespace tailor::ops {
namespace {

// A node's stream of numbers. Its position is a resource, so that it goes on after a new plan.
class Stream {
 public:
  explicit Stream(Lowering& op) : key_(op.option(RandomOptions::seed)), lane_(op.option(RandomOptions::seed2)) {
    const int subgraph = static_cast<int>(&op.subgraph - op.environment.model->graph().subgraphs.data());
    position_ = &ResourceNamed(op.environment, Format("random stream %d %d", subgraph, op.node.outputs[0])).value;
    if (key_ == 0 && lane_ == 0) {
      key_ = Nanoseconds();
      lane_ = reinterpret_cast<uintptr_t>(position_);
    }
  }

  // Takes that many blocks of four numbers for one run.
  Status Reserve(uint64_t blocks) {
    if (!position_->data || position_->bytes != sizeof(uint64_t)) {
      position_->type = DataType::kUInt64;
      TAILOR_TRY(position_->Resize({}));
      *position_->as<uint64_t>() = 0;
    }
    counter_ = std::exchange(*position_->as<uint64_t>(), *position_->as<uint64_t>() + blocks);
    used_ = 4;
    return {};
  }

  uint32_t Next() {
    if (used_ == 4) Refill();
    return block_[used_++];
  }

  float NextFloat() { return std::bit_cast<float>((Next() & 0x7fffff) | 0x3f800000) - 1; }

  double NextDouble() {
    const uint64_t high = (Next() & 0xfffff) | 0x3ff00000;
    return std::bit_cast<double>(high << 32 | Next()) - 1;
  }

 private:
  void Refill() {
    uint32_t a = counter_, b = counter_ >> 32, c = lane_, d = lane_ >> 32, low_key = key_, high_key = key_ >> 32;
    for (int round = 0; round < 10; ++round, low_key += 0x9e3779b9, high_key += 0xbb67ae85) {
      const uint64_t first = uint64_t{0xd2511f53} * a, second = uint64_t{0xcd9e8d57} * c;
      a = (second >> 32) ^ b ^ low_key;
      b = second;
      c = (first >> 32) ^ d ^ high_key;
      d = first;
    }
    block_[0] = a, block_[1] = b, block_[2] = c, block_[3] = d;
    ++counter_;
    used_ = 0;
  }

  uint64_t key_, lane_, counter_ = 0;
  Value* position_;
  uint32_t block_[4] = {};
  int used_ = 4;
};

void DrawUniform(Stream& stream, float* values, int64_t count) {
  for (int64_t i = 0; i < count; ++i) values[i] = stream.NextFloat();
}

// By the Box-Muller transform.
void DrawNormal(Stream& stream, float* values, int64_t count) {
  for (int64_t i = 0; i < count; i += 2) {
    const float radius = std::sqrt(-2 * std::log(std::fmax(stream.NextFloat(), 1e-7f)));
    const float angle = static_cast<float>(6.283185307179586 * stream.NextFloat());
    values[i] = radius * std::sin(angle);
    if (i + 1 < count) values[i + 1] = radius * std::cos(angle);
  }
}

Status LowerDraw(Lowering& op, void (*draw)(Stream&, float*, int64_t)) {
  TAILOR_TRY(op.Expect(1, 1));
  Shape shape;
  TAILOR_TRY(KnownShape(op, 0, shape));
  Value* output = op.Output(0, shape, DataType::kFloat32);
  op.Emit("random", {}, {output}, [=, stream = Stream(op)](Environment&) mutable -> Status {
      TAILOR_TRY(stream.Reserve((output->size() + 3) / 4));
      draw(stream, output->as<float>(), output->size());
      return {};
    }).has_effects = true;
  return {};
}

// Running sums of the weights that the logits stand for. One that is not finite weighs nothing.
void Accumulate(const float* logits, int64_t classes, double* sums) {
  float largest = -INFINITY;
  for (int64_t i = 0; i < classes; ++i) {
    if (std::isfinite(logits[i])) largest = std::fmax(largest, logits[i]);
  }
  double total = 0;
  for (int64_t i = 0; i < classes; ++i) {
    if (std::isfinite(logits[i])) total += std::exp(static_cast<double>(logits[i]) - largest);
    sums[i] = total;
  }
}

}  // namespace

Status LowerRandomUniform(Lowering& op) { return LowerDraw(op, DrawUniform); }
Status LowerRandomStandardNormal(Lowering& op) { return LowerDraw(op, DrawNormal); }

Status LowerMultinomial(Lowering& op) {
  TAILOR_TRY(op.Expect(2, 1));
  Value* logits = op.input(0);
  TAILOR_TRY(ExpectRank(*logits, 2, "the logits"));
  std::vector<int64_t> counts;
  TAILOR_TRY(KnownList(op, 1, 1, "the number of samples", counts));
  const int64_t rows = logits->shape[0], classes = logits->shape[1], samples = counts[0];
  TAILOR_REQUIRE(classes > 0, "there must be at least one class");
  const bool wide = op.declared_output(0).type != DataType::kInt32;
  Value* output = op.Output(0, {rows, samples}, wide ? DataType::kInt64 : DataType::kInt32);
  TAILOR_TRY(op.environment.ReserveScratch(classes * sizeof(double)));
  op.Emit("multinomial", {logits}, {output}, [=, stream = Stream(op)](Environment& environment) mutable -> Status {
      TAILOR_TRY(stream.Reserve(rows * ((samples + 3) / 4 * 4) * 512));  // as many as TensorFlow sets aside
      double* sums = reinterpret_cast<double*>(environment.scratch(0));
      for (int64_t i = 0; i < rows * samples; ++i) {
        if (i % samples == 0) Accumulate(logits->as<float>() + i / samples * classes, classes, sums);
        const int64_t drawn = std::upper_bound(sums, sums + classes, stream.NextDouble() * sums[classes - 1]) - sums;
        if (wide) {
          output->as<int64_t>()[i] = drawn;
        } else {
          output->as<int32_t>()[i] = static_cast<int32_t>(drawn);
        }
      }
      return {};
    }).has_effects = true;
  return {};
}

}  // namespace tailor::ops
