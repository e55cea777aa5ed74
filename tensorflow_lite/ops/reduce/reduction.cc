#include "tensorflow_lite/ops/reduce/reduction.h"

#include "tensorflow_lite/core/arithmetic.h"
#include "tensorflow_lite/ops/common/parts.h"

namespace tailor::ops {
namespace {

// Long columns are cut into parts for threads, and narrow ones fill the lanes by seeing several rows as one. A second
// pass combines what that leaves.
void AddPass(Axis axis, std::vector<Axis>& passes) {
  constexpr int64_t kWide = 256, kLong = 256;
  const int64_t parts = axis.outer == 1 ? PartsOf(axis.length, axis.inner) : 1;
  const bool narrow = axis.inner > 1 && axis.inner < kWide / 2 && axis.length >= kLong;
  const int64_t folds =
      narrow ? DivisorUpTo(axis.length / parts, Least(kWide / axis.inner, axis.length / parts / 16)) : 1;
  passes.push_back({axis.outer * parts, axis.length / parts / folds, axis.inner * folds});
  if (parts * folds > 1) passes.push_back({axis.outer, parts * folds, axis.inner});
}

}  // namespace

Status Reduction::Read(Lowering& op) {
  std::vector<int64_t> axes;
  TAILOR_TRY(op.Expect(2, 1));
  constexpr int kMostAxes = 1024;  // they may repeat
  TAILOR_REQUIRE(op.input(1)->size() <= kMostAxes, "it names more than %d axes", kMostAxes);
  TAILOR_TRY(op.KnownIntegers(1, axes));
  const Shape& input = op.input(0)->shape;
  for (int64_t given : axes) {
    if (input.rank() == 0) break;
    int axis;
    TAILOR_TRY(ResolveAxis(given, input.rank(), axis));
    reduced_[axis] = true;
  }
  for (int axis = 0; axis < input.rank(); ++axis) {
    if (reduced_[axis]) count = SaturatingProduct(count, input[axis]);
    if (!reduced_[axis] || op.option(ReducerOptions::keep_dims)) shape.Append(reduced_[axis] ? 1 : input[axis]);
  }
  return {};
}

Value* Reduction::Emit(Lowering& op, Value* input, const Method& method, Value* output) const {
  // One pass for each group of neighbouring axes, the innermost first.
  std::vector<Axis> passes;
  const Shape& axes = input->shape;
  int64_t inner = 1, length = 1;
  for (int axis = input->size() ? axes.rank() - 1 : -1; axis >= 0; --axis) {
    if (reduced_[axis]) {
      length *= axes[axis];
    } else if (axes[axis] > 1) {
      if (length > 1) AddPass({axes.Product(0, axis + 1), length, inner}, passes);
      inner *= axes[axis];
      length = 1;
    }
  }
  if (length > 1) AddPass({1, length, inner}, passes);
  if (passes.empty()) passes.push_back({1, input->size() ? 1 : 0, shape.size()});

  if (!output) output = op.program.NewValue(method.result, shape);
  for (const Axis& pass : passes) {
    const bool is_last = &pass == &passes.back();
    Value* result = is_last ? output : op.program.NewValue(method.result, {pass.outer, pass.inner});
    op.Emit(std::make_unique<ReduceStep>(input, result, pass, &pass == &passes[0] ? method.first : method.later,
                                         is_last ? method.scale : 1));
    input = result;
  }
  return output;
}

}  // namespace tailor::ops
