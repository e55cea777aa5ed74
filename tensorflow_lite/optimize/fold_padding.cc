// A convolution or a pool that reads a padded image reads the image itself, and makes up the padding as it goes.
#include <cstring>

#include "tensorflow_lite/optimize/schedule.h"
#include "tensorflow_lite/optimize/windows.h"
#include "tensorflow_lite/steps/copy.h"
#include "tensorflow_lite/steps/pool.h"

namespace tailor::optimize {
namespace {

// An image inside a border.
struct Framed {
  Value* source = nullptr;
  int64_t first = 0;  // the image's first element in `source`
  Shape shape;
  int top = 0, left = 0;
};

// True if the value is one element that means zero in `image`.
bool IsZero(Value* filler, const Value& image) {
  const int64_t zero = image.type == DataType::kFloat32 ? 0 : image.zero_point();  // little-endian, so it narrows
  return filler->constant && filler->size() == 1 && filler->bytes <= sizeof zero && filler->Load().ok() &&
         !std::memcmp(filler->data, &zero, filler->bytes);
}

// True if the copy makes `padded` by putting zeros around the rows and columns of an image.
bool FindImage(const CopyStep& copy, Value* padded, Framed& image) {
  if (!SameMemory(copy.output(), padded) || copy.output()->type != padded->type) return false;
  const Piece* inside = nullptr;
  for (size_t i = 0; i < copy.pieces.size(); ++i) {
    if (IsZero(copy.inputs[i], *padded)) continue;
    if (inside) return false;
    inside = &copy.pieces[i];
    image.source = copy.inputs[i];
  }
  if (!inside) return false;
  const Shape& whole = padded->shape;
  int64_t last = inside->to;
  for (const kernels::CopyAxis& axis : inside->axes) last += (axis.count - 1) * axis.to;
  const auto row = [&](int64_t element) { return static_cast<int>(element / whole[3] / whole[2] % whole[1]); };
  const auto column = [&](int64_t element) { return static_cast<int>(element / whole[3] % whole[2]); };
  image.first = inside->from;
  image.top = row(inside->to);
  image.left = column(inside->to);
  image.shape = {whole[0], row(last) - image.top + 1, column(last) - image.left + 1, whole[3]};
  if (image.shape[1] <= 0 || image.shape[2] <= 0) return false;
  Piece expected = Piece::Box(image.shape, image.shape, whole);
  expected.from = image.first;
  expected.SkipTarget(1, image.top);
  expected.SkipTarget(2, image.left);
  expected.Simplify();
  return expected == *inside;
}

// A pool's own padding counts for nothing, so it must have none; and its kernel needs a pixel in every window.
bool PoolCanPad(const WindowAxis& axis, int64_t outputs, int64_t padded, int64_t before, int64_t length) {
  const int64_t last = (outputs - 1) * axis.stride;
  return axis.padding == 0 && last + axis.size <= padded && before < axis.size && last < before + length;
}

}  // namespace

void FoldPadding(Program& program) {
  const Schedule schedule(program);
  for (int position = 0; position < static_cast<int>(program.steps.size()); ++position) {
    Step& step = *program.steps[position];
    auto* pool = schedule.At<PoolStep>(position);
    LinearStep* convolution = ConvolutionAt(program, position);
    Window* window = pool ? &pool->args.window : convolution ? &convolution->window : nullptr;
    if (!window) continue;
    Value* padded = step.inputs[0];
    const int writer = schedule.Writer(padded);
    const auto* copy = schedule.At<CopyStep>(writer);
    Framed image;
    if (!copy || !schedule.CanDelay(writer, position) || !FindImage(*copy, padded, image)) continue;
    if (int64_t{window->y.padding} + image.top > INT32_MAX || int64_t{window->x.padding} + image.left > INT32_MAX)
      continue;
    if (pool) {
      const Shape& pooled = step.outputs[0]->shape;
      if (!PoolCanPad(window->y, pooled[1], padded->shape[1], image.top, image.shape[1]) ||
          !PoolCanPad(window->x, pooled[2], padded->shape[2], image.left, image.shape[2])) {
        continue;
      }
      pool->args.counts_padding = true;
      pool->args.zero_point = padded->type == DataType::kFloat32 ? 0 : padded->zero_point();
    }
    window->y.padding += image.top;
    window->x.padding += image.left;
    step.inputs[0] = ViewLike(program, image.source, *padded, image.shape, image.first * SizeOf(padded->type));
    InheritNodes(step, *copy);
  }
}

}  // namespace tailor::optimize
