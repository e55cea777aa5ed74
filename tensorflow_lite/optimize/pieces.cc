// Two pieces compose when the memory between them can be numbered in one mixed radix, in which each touches a box.
#include "tensorflow_lite/optimize/pieces.h"

#include <algorithm>

#include "tensorflow_lite/core/arithmetic.h"
#include "tensorflow_lite/optimize/schedule.h"

namespace tailor::optimize {
namespace {

using kernels::CopyAxis;

// More would run slower than they save, and take long to find.
constexpr size_t kMaxPieces = 128;

class Radix {
 public:
  static constexpr int kMaxDigits = 16;

  // False unless every stride still divides the next.
  bool Add(int64_t stride) {
    int at = 0;
    while (at < digits && strides[at] < stride) ++at;
    if (stride == 0 || (at < digits && strides[at] == stride)) return true;
    if (digits == kMaxDigits || stride % strides[at - 1] || (at < digits && strides[at] % stride)) return false;
    for (int i = digits++; i > at; --i) strides[i] = strides[i - 1];
    strides[at] = stride;
    return true;
  }

  int64_t base(int digit) const { return digit + 1 < digits ? strides[digit + 1] / strides[digit] : INT64_MAX; }

  int digits = 1;
  int64_t strides[kMaxDigits] = {1};
};

// The values of one digit that a piece touches, and its stride for them in its other tensor.
struct Range {
  int64_t first, count, stride;
};

// Describes the source of a piece, whose strides there are in the radix.
bool FindBox(const Radix& radix, const Piece& piece, Range* box) {
  for (int digit = 0; digit < radix.digits; ++digit) {
    box[digit] = {piece.from / radix.strides[digit] % radix.base(digit), 1, 0};
  }
  for (CopyAxis axis : piece.axes) {
    if (axis.from == 0) continue;
    for (int digit =
             std::count_if(radix.strides, radix.strides + radix.digits, [&](int64_t s) { return s < axis.from; });
         axis.count > 1; ++digit) {
      Range& range = box[digit];
      const int64_t count = Least(axis.count, radix.base(digit));
      if (range.count > 1 || range.first + count > radix.base(digit) || axis.count % count) return false;
      range = {range.first, count, axis.to};
      axis = {axis.count / count, 0, axis.to * count};
    }
  }
  return true;
}

}  // namespace

bool ComposePieces(const Piece& writer, const Piece& reader, std::vector<Piece>& composed) {
  // Both are turned so that their source is the memory between them, and goes upwards.
  Piece sides[2] = {{writer.to, writer.from, writer.axes}, reader};
  for (CopyAxis& axis : sides[0].axes) std::swap(axis.from, axis.to);
  Radix radix;
  for (Piece& side : sides) {
    for (CopyAxis& axis : side.axes) {
      if (axis.from < 0) side.Reverse(axis);
      if (!radix.Add(axis.from)) return false;
    }
  }
  Range written[Radix::kMaxDigits], read[Radix::kMaxDigits];
  if (!FindBox(radix, sides[0], written) || !FindBox(radix, sides[1], read)) return false;

  Piece piece = {sides[0].to, sides[1].to};
  for (int digit = 0; digit < radix.digits; ++digit) {
    const Range &a = written[digit], &b = read[digit];
    const int64_t first = Most(a.first, b.first), end = Least(a.first + a.count, b.first + b.count);
    if (first >= end) return true;
    piece.from += (first - a.first) * a.stride;
    piece.to += (first - b.first) * b.stride;
    piece.axes.push_back({end - first, a.stride, b.stride});
  }
  for (const CopyAxis& axis : reader.axes) {
    if (axis.from == 0) piece.axes.push_back(axis);
  }
  piece.Simplify();
  composed.push_back(std::move(piece));
  return true;
}

std::unique_ptr<CopyStep> ComposeSteps(const CopyStep& writer, const CopyStep& reader) {
  Value* between = writer.output();
  const int64_t size = SizeOf(between->type);
  if (between->base || SizeOf(reader.output()->type) != size) return nullptr;
  auto step = std::make_unique<CopyStep>(reader.output());
  for (size_t i = 0; i < reader.pieces.size() && step->pieces.size() <= kMaxPieces; ++i) {
    Value* source = reader.inputs[i];
    Piece piece = reader.pieces[i];
    if (source->root() != between) {
      step->Add(source, std::move(piece));
      continue;
    }
    if (source->root_offset() % size || writer.pieces.size() > kMaxPieces) return nullptr;
    piece.from += source->root_offset() / size;
    for (size_t j = 0; j < writer.pieces.size(); ++j) {
      if (!ComposePieces(writer.pieces[j], piece, step->pieces)) return nullptr;
      if (step->inputs.size() < step->pieces.size()) step->inputs.push_back(writer.inputs[j]);
    }
  }
  if (step->pieces.size() > kMaxPieces) return nullptr;
  step->transposes = reader.transposes ? reader.transposes : writer.transposes;
  step->nodes = reader.nodes;
  InheritNodes(*step, writer);
  return step;
}

int64_t NanosecondsOf(const CopyStep& copy) {
  constexpr int64_t kPerStep = 10, kPerPiece = 5;
  if (copy.IsView()) return 0;
  int64_t total = kPerStep;
  for (const Piece& piece : copy.pieces) {
    total += kPerPiece + Mover(piece, SizeOf(copy.output()->type), copy.transposes).nanoseconds();
  }
  return total;
}

}  // namespace tailor::optimize
