// The one primitive behind every op that rearranges elements.
#pragma once

#include <memory>
#include <vector>

#include "tensorflow_lite/kernels/copy.h"
#include "tensorflow_lite/plan/program.h"

namespace tailor {

// A nest of loops that copies elements: target[to + sum(i * axis.to)] = source[from + sum(i * axis.from)].
// Source strides may be zero (to repeat or fill) or negative (to reverse). No target element is written twice.
struct Piece {
  // A box of elements at the origin of both tensors, which have its rank. A source of rank 0 fills the box.
  static Piece Box(const Shape& box, const Shape& source, const Shape& target);
  // Adjacent elements.
  static Piece Run(int64_t count, int64_t from = 0, int64_t to = 0);
  // All of `source` with its axes permuted: axis i of the target is axis order[i] of the source.
  static Piece Permutation(const Shape& source, const int* order);

  // Moves a box along one of its axes.
  void SkipSource(int axis, int64_t count) { from += count * axes[axis].from; }
  void SkipTarget(int axis, int64_t count) { to += count * axes[axis].to; }

  // Makes one of its loops run backwards.
  void Reverse(kernels::CopyAxis& axis);
  // Puts the axes in the target's order, drops those of one element, and joins neighbours that act as one.
  void Simplify();
  // After Simplify.
  bool IsRun() const { return axes.empty() || (axes.size() == 1 && axes[0].from == 1 && axes[0].to == 1); }
  int64_t size() const;
  bool operator==(const Piece&) const = default;

  int64_t from = 0, to = 0;
  std::vector<kernels::CopyAxis> axes;  // outermost first
};

// A piece made ready to run on any pair of addresses.
class Mover {
 public:
  // Without `transposes`, a piece that needs them goes element by element.
  Mover(Piece piece, size_t element_size, const kernels::TransposeKernels* transposes = nullptr);

  void operator()(const std::byte* source, std::byte* target) const;
  // Parts [begin, end) of `parts`, in the order of the target where the piece allows.
  void operator()(const std::byte* source, std::byte* target, int64_t begin, int64_t end, int64_t parts) const;

  int64_t nanoseconds() const { return nanoseconds_; }

 private:
  kernels::CopyKernel kernel_;
  int64_t from_, to_;
  std::vector<kernels::CopyAxis> axes_;  // in bytes; the kernel takes the last two
  int64_t run_ = 0;                      // the length of a piece that is one run of bytes
  int split_axis_ = 0;
  int64_t split_grain_ = 1;
  int64_t nanoseconds_;
};

// Makes its one output from pieces that cover it exactly. pieces[i] reads inputs[i], which has the output's element
// size.
class CopyStep final : public Step {
 public:
  static constexpr char kKind[] = "copy";

  explicit CopyStep(Value* output);
  ~CopyStep() override;

  // Simplifies the piece, and ignores an empty one.
  void Add(Value* source, Piece piece);
  Value* output() const { return outputs[0]; }
  // True if the output is a run of inputs[0], so that a view can stand for it.
  bool IsView() const { return pieces.size() == 1 && pieces[0].IsRun(); }

  Status Prepare(Program& program) override;
  Status Run(Environment& environment) override;

  std::vector<Piece> pieces;
  // &kernels::Get<kernels::TransposeKernels>(isa), from a caller that links //tensorflow_lite/kernels:transpose.
  const kernels::TransposeKernels* transposes = nullptr;

 private:
  std::vector<Mover> movers_;
  int64_t nanoseconds_ = 0;
  int64_t parts_ = 1;
};

}  // namespace tailor
