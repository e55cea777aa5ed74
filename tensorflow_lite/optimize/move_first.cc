// Elementwise work between copies takes place in the last one's order, so that the copies meet. Converters from
// channels-first frameworks leave such pairs of transposes around activations.
#include "tensorflow_lite/optimize/pieces.h"
#include "tensorflow_lite/optimize/schedule.h"
#include "tensorflow_lite/steps/elementwise/step.h"

namespace tailor::optimize {
namespace {

using kernels::Broadcast;

Piece PieceOf(const Broadcast& broadcast) {
  Piece piece;
  int64_t from = 1, to = 1;
  for (int axis = 0; axis < broadcast.rank; to *= broadcast.extents[axis++]) {
    piece.axes.push_back({broadcast.extents[axis], broadcast.repeats(axis) ? 0 : from, to});
    if (!broadcast.repeats(axis)) from *= broadcast.extents[axis];
  }
  piece.Simplify();
  return piece;
}

// False unless the operand's own elements keep their order.
bool Rearrange(Broadcast& broadcast, const Piece& by) {
  std::vector<Piece> composed;
  if (!ComposePieces(PieceOf(broadcast), by, composed) || composed.size() != 1) return false;
  Shape operand, result;
  for (const kernels::CopyAxis& axis : composed[0].axes) {
    operand.Append(axis.from ? axis.count : 1);
    result.Append(axis.count);
  }
  if (result.Defect()) return false;
  broadcast = {operand, result};
  return PieceOf(broadcast) == composed[0];
}

void MoveUp(Program& program, const Schedule& schedule, int position) {
  auto* last = schedule.At<CopyStep>(position);
  if (!last || last->pieces.size() != 1 || schedule.OnlyReader(last->inputs[0]) != position) return;
  const int middle = schedule.Writer(last->inputs[0]);
  auto* step = schedule.At<ElementwiseStep>(middle);
  if (!step || step->outputs.size() != 1 || !SameMemory(step->outputs[0], last->inputs[0]) ||
      step->outputs[0]->type != last->output()->type || step->formula.size != last->output()->size()) {
    return;
  }
  Formula formula = step->formula;
  std::vector<std::pair<int, std::unique_ptr<CopyStep>>> firsts;
  int64_t saving = NanosecondsOf(*last);
  for (Term& term : formula.terms) {
    if (!term.is_read()) continue;
    if (!term.broadcast.is_identity()) {
      if (!Rearrange(term.broadcast, last->pieces[0])) return;
      continue;
    }
    const int writer = schedule.Writer(term.value);
    const auto* first = schedule.At<CopyStep>(writer);
    if (!first || schedule.OnlyReader(term.value) != middle || !SameMemory(first->output(), term.value)) return;
    CopyStep mover(program.NewValue(term.value->type, last->output()->shape, term.value->quantization));
    mover.Add(term.value, last->pieces[0]);
    mover.transposes = last->transposes;
    mover.nodes = last->nodes;
    auto composed = ComposeSteps(*first, mover);
    if (!composed) return;
    saving += NanosecondsOf(*first) - NanosecondsOf(*composed);
    term.value = mover.output();
    firsts.emplace_back(writer, std::move(composed));
  }
  // A broadcast read of an operand would find it gone.
  for (const Term& term : formula.terms) {
    for (const auto& [writer, unused] : firsts) {
      if (term.is_read() && schedule.Writer(term.value) == writer) return;
    }
  }
  if (saving <= 0) return;
  for (auto& [writer, composed] : firsts) program.steps[writer] = std::move(composed);
  formula.terms.back().value = last->output();
  step->formula = std::move(formula);
  step->Update();
  program.steps[position].reset();
}

}  // namespace

void MoveBeforeComputing(Program& program) {
  const Schedule schedule(program);
  for (int position = 0; position < static_cast<int>(program.steps.size()); ++position) {
    MoveUp(program, schedule, position);
  }
}

}  // namespace tailor::optimize
