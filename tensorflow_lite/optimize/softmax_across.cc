// Converters write a softmax along an inner axis as one along the last, between two transposes. Here it runs along that
// axis, which brings the transposes together. Its sums are then taken in another order.
#include "tensorflow_lite/optimize/schedule.h"
#include "tensorflow_lite/steps/copy.h"
#include "tensorflow_lite/steps/reduce/softmax.h"

namespace tailor::optimize {
namespace {

constexpr int64_t kLeastColumns = 8;

// True if the piece reads each element of its source once.
bool IsPermutation(Piece piece, const Value& source) {
  for (kernels::CopyAxis& axis : piece.axes) axis.to = axis.from;
  piece.Simplify();
  return piece.from == 0 && piece.IsRun() && piece.size() == source.size();
}

}  // namespace

void SoftmaxAcrossRows(Program& program) {
  const Schedule schedule(program);
  for (int position = 0; position < static_cast<int>(program.steps.size()); ++position) {
    auto* softmax = schedule.At<SoftmaxStep>(position);
    if (!softmax) continue;
    Value *logits = softmax->inputs[0], *result = softmax->outputs[0];
    const int writer = schedule.Writer(logits);
    auto* copy = schedule.At<CopyStep>(writer);
    if (logits->type != DataType::kFloat32 || !copy || copy->pieces.size() != 1 || copy->IsView() ||
        !SameMemory(copy->output(), logits) || schedule.OnlyReader(logits) != position ||
        !schedule.At<CopyStep>(schedule.OnlyReader(result))) {
      continue;
    }
    Value* source = copy->inputs[0];
    const kernels::CopyAxis last = copy->pieces[0].axes.back();
    const int64_t length = softmax->axis.length;
    if (source->bytes != logits->bytes || !IsPermutation(copy->pieces[0], *source) || last.count % length ||
        (last.from != 1 && last.from < kLeastColumns)) {
      continue;
    }
    Value* between = program.NewValue(DataType::kFloat32, source->shape);
    softmax->axis = {source->size() / length / last.from, length, last.from};
    softmax->inputs = {source};
    softmax->outputs = {between};
    copy->inputs = {between};
    copy->outputs = {result};
    std::swap(program.steps[writer], program.steps[position]);
  }
}

}  // namespace tailor::optimize
