#include "tensorflow_lite/steps/copy.h"

#include <cstring>

#include "tensorflow_lite/core/arithmetic.h"

namespace tailor {
namespace {

using kernels::CopyAxis;

// Each axis at least doubles a tensor of at most 2^48 elements; a mover may add two.
constexpr int kMaxAxes = 50;

void Walk(kernels::CopyKernel kernel, const std::byte* source, std::byte* target, const CopyAxis* axes, size_t rank) {
  if (rank == 2) return kernel(source, target, axes[0], axes[1]);
  for (int64_t i = 0; i < axes->count; ++i) {
    Walk(kernel, source + i * axes->from, target + i * axes->to, axes + 1, rank - 1);
  }
}

// Loops may nest in any order. This makes axes[axis] the one at `position`, further in.
void MoveInward(std::vector<CopyAxis>& axes, size_t axis, size_t position) {
  for (; axis < position; ++axis) std::swap(axes[axis], axes[axis + 1]);
}

}  // namespace

Piece Piece::Box(const Shape& box, const Shape& source, const Shape& target) {
  Piece piece;
  piece.axes.resize(box.rank());
  int64_t from = source.rank() ? 1 : 0, to = 1;
  for (int axis = box.rank() - 1; axis >= 0; --axis) {
    piece.axes[axis] = {box[axis], from, to};
    from *= source[axis];
    to *= target[axis];
  }
  return piece;
}

Piece Piece::Run(int64_t count, int64_t from, int64_t to) { return {from, to, {{count, 1, 1}}}; }

Piece Piece::Permutation(const Shape& source, const int* order) {
  Piece piece;
  piece.axes.resize(source.rank());
  int64_t to = 1;
  for (int axis = source.rank() - 1; axis >= 0; --axis) {
    piece.axes[axis] = {source[order[axis]], source.Product(order[axis] + 1, source.rank()), to};
    to *= source[order[axis]];
  }
  return piece;
}

void Piece::Reverse(CopyAxis& axis) {
  from += (axis.count - 1) * axis.from;
  to += (axis.count - 1) * axis.to;
  axis = {axis.count, -axis.from, -axis.to};
}

void Piece::Simplify() {
  size_t rank = 0;
  for (CopyAxis axis : axes) {
    if (axis.count == 1) continue;
    if (axis.to < 0) Reverse(axis);
    size_t position = rank++;
    for (; position > 0 && axes[position - 1].to < axis.to; --position) axes[position] = axes[position - 1];
    axes[position] = axis;
  }
  size_t joined = 0;
  for (size_t position = 0; position < rank; ++position) {
    CopyAxis axis = axes[position];
    if (joined && axes[joined - 1].from == axis.count * axis.from && axes[joined - 1].to == axis.count * axis.to) {
      axis.count *= axes[--joined].count;
    }
    axes[joined++] = axis;
  }
  axes.resize(joined);
}

int64_t Piece::size() const {
  int64_t size = 1;
  for (const CopyAxis& axis : axes) size *= axis.count;
  return size;
}

Mover::Mover(Piece piece, size_t element_size, const kernels::TransposeKernels* transposes) {
  const int64_t bytes = piece.size() * element_size;
  if (bytes == 0) piece.axes = {{0, 0, 0}};
  piece.Simplify();
  from_ = piece.from * element_size;
  to_ = piece.to * element_size;
  axes_ = std::move(piece.axes);
  int64_t unit = element_size;  // bytes that are adjacent on both sides
  for (CopyAxis& axis : axes_) axis = {axis.count, axis.from * unit, axis.to * unit};
  if (!axes_.empty() && axes_.back().from == unit && axes_.back().to == unit) {
    unit *= axes_.back().count;
    axes_.pop_back();
  }
  if (axes_.empty()) run_ = unit;

  const bool fits_register = unit <= 8 && (unit & (unit - 1)) == 0;
  const bool target_is_dense = !axes_.empty() && axes_.back().to == unit;
  size_t dense_source_axis = 0;
  bool aligned = true;
  for (size_t axis = 0; axis < axes_.size(); ++axis) {
    if (axes_[axis].from == unit) dense_source_axis = axis + 1;
    aligned &= (axes_[axis].from | axes_[axis].to | from_ | to_) % unit == 0;
  }
  int64_t row = unit;
  if (fits_register && target_is_dense && axes_.back().from == 0) {
    kernel_ = kernels::RowFiller(unit);
    row *= axes_.back().count;
  } else if (fits_register && target_is_dense && dense_source_axis && aligned && transposes) {
    kernel_ = transposes->by_log2_size[__builtin_ctzll(unit)];
    MoveInward(axes_, dense_source_axis - 1, axes_.size() - 2);
    row = 16;
    split_grain_ = 16;
  } else {
    kernel_ = kernels::RowCopier(unit);
    axes_.push_back({unit, 1, 1});
  }
  if (axes_.size() == 1) axes_.insert(axes_.begin(), {1, 0, 0});
  const size_t rows = axes_.size() - 2;
  if (split_grain_ == 1 && rows > 0 && axes_[rows].count < 8 && axes_[rows - 1].count > axes_[rows].count) {
    MoveInward(axes_, rows - 1, rows);
  }
  nanoseconds_ = bytes / 48 + bytes / row / 2;

  // Short rows stay whole, since their kernel was chosen for their length.
  const int last = static_cast<int>(rows) + (row > 1024 || split_grain_ > 1);
  for (int axis = 1; axis <= last && axes_[split_axis_].count < 16; ++axis) {
    if (axes_[axis].count > axes_[split_axis_].count) split_axis_ = axis;
  }
  if (split_axis_ > static_cast<int>(rows)) split_grain_ = 64;
  if (split_axis_ < static_cast<int>(rows)) split_grain_ = 1;
}

void Mover::operator()(const std::byte* source, std::byte* target) const {
  if (run_) {
    std::memcpy(target + to_, source + from_, run_);
  } else {
    Walk(kernel_, source + from_, target + to_, axes_.data(), axes_.size());
  }
}

void Mover::operator()(const std::byte* source, std::byte* target, int64_t begin, int64_t end, int64_t parts) const {
  CopyAxis axes[kMaxAxes];
  std::memcpy(axes, axes_.data(), axes_.size() * sizeof(CopyAxis));
  CopyAxis& split = axes[split_axis_];
  const int64_t grains = split.count / split_grain_;
  const int64_t first = grains * begin / parts * split_grain_;
  split.count = (end == parts ? split.count : grains * end / parts * split_grain_) - first;
  if (split.count == 0) return;
  Walk(kernel_, source + from_ + first * split.from, target + to_ + first * split.to, axes, axes_.size());
}

CopyStep::CopyStep(Value* output) : Step(kKind, {}, {output}) {}

CopyStep::~CopyStep() = default;

void CopyStep::Add(Value* source, Piece piece) {
  if (piece.size() == 0) return;
  piece.Simplify();
  inputs.push_back(source);
  pieces.push_back(std::move(piece));
}

Status CopyStep::Prepare(Program& program) {
  constexpr int64_t kPartBytes = 16 << 10, kMaxParts = 1024;
  movers_.reserve(pieces.size());
  for (Piece& piece : pieces) {
    nanoseconds_ += movers_.emplace_back(std::move(piece), SizeOf(output()->type), transposes).nanoseconds();
  }
  const int64_t parts = DivideUp(output()->bytes, kPartBytes * DivideUp(Most(pieces.size(), 1), 8));
  parts_ = parts <= 1 ? 1 : Least(RoundUp(parts, program.environment.pool.threads()), kMaxParts);
  return {};
}

Status CopyStep::Run(Environment& environment) {
  std::byte* target = output()->data;
  if (parts_ <= 1) {
    for (size_t i = 0; i < movers_.size(); ++i) movers_[i](inputs[i]->data, target);
    return {};
  }
  environment.pool.ParallelFor(parts_, nanoseconds_, [&](int64_t begin, int64_t end, int) {
    // Pieces that interleave take turns, so that each finds the target's lines still in cache.
    const int64_t turn = movers_.size() > 1 ? 1 : end - begin;
    for (int64_t part = begin; part < end; part += turn) {
      for (size_t i = 0; i < movers_.size(); ++i) movers_[i](inputs[i]->data, target, part, part + turn, parts_);
    }
  });
  return {};
}

}  // namespace tailor
