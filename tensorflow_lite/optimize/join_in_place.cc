// Steps write straight into the concatenation of their results, wherever a result is one stretch of it.
// Memory then has several writers, which stops most other rewrites, so this one comes late.
#include "tensorflow_lite/optimize/schedule.h"
#include "tensorflow_lite/steps/copy.h"

namespace tailor::optimize {

void JoinInPlace(Program& program) {
  const auto is_movable = [&](Value* root) { return root->in_arena && program.Owns(root); };
  // Backwards, so that nested concatenations make no long chain of views.
  for (size_t position = program.steps.size(); position-- > 0;) {
    auto& step = program.steps[position];
    auto* copy = step->has_effects ? nullptr : step->As<CopyStep>();
    if (!copy || !is_movable(copy->output()->root())) continue;
    Value* whole = copy->output();
    const size_t size = SizeOf(whole->type);
    const std::vector<Value*> sources = std::exchange(copy->inputs, {});
    std::vector<Piece> pieces = std::exchange(copy->pieces, {});
    for (size_t i = 0; i < pieces.size(); ++i) {
      Value* part = sources[i]->root();
      if (pieces[i].IsRun() && pieces[i].size() * size == part->bytes && SizeOf(part->type) == size &&
          is_movable(part) && part != whole->root()) {
        MakeView(part, whole, pieces[i].to * size);
      } else {
        copy->Add(sources[i], std::move(pieces[i]));
      }
    }
    if (copy->pieces.empty()) step.reset();
  }
}

}  // namespace tailor::optimize
