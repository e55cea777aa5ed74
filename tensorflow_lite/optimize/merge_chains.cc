// Merges each elementwise step into the first one that reads its result, so that a chain makes one pass over memory.
#include <numeric>

#include "tensorflow_lite/optimize/schedule.h"
#include "tensorflow_lite/steps/elementwise/step.h"

namespace tailor::optimize {
namespace {

// The term of `producer` whose kept result is exactly what `read` reads.
int FindResult(const Formula& producer, const Term& read) {
  for (int i = 0; read.is_read() && read.broadcast.is_identity() && i <= producer.last(); ++i) {
    const Term& term = producer.terms[i];
    if (term.is_kept() && term.operation.type == read.operation.type && SameMemory(term.value, read.value)) return i;
  }
  return kNoTerm;
}

class Merger {
 public:
  explicit Merger(Program& program) : program_(program), schedule_(program), moved_to_(program.steps.size()) {
    std::iota(moved_to_.begin(), moved_to_.end(), 0);
  }

  void MergeInto(int position) {
    auto* step = schedule_.At<ElementwiseStep>(position);
    for (size_t i = 0; step && i < step->inputs.size(); ++i) {
      const int from = PositionOf(schedule_.Writer(step->inputs[i]));
      auto* producer = schedule_.At<ElementwiseStep>(from);
      if (!producer || !CanMerge(*producer, from, *step, position)) continue;
      moved_to_[from] = position;
      Merge(*producer, *step, position);
      program_.steps[from].reset();
      i = -1;  // the inputs have changed
    }
  }

 private:
  int PositionOf(int original) {
    while (original >= 0 && moved_to_[original] != original)
      original = moved_to_[original] = moved_to_[moved_to_[original]];
    return original;
  }

  bool CanMerge(const ElementwiseStep& producer, int from, const ElementwiseStep& step, int to) {
    const Formula &first = producer.formula, &second = step.formula;
    if (first.size != second.size || first.terms.size() + second.terms.size() > Formula::kMaxTerms) return false;
    for (Value* output : producer.outputs) {
      if (schedule_.Writer(output) < 0) return false;
      for (const Term& term : second.terms) {
        if (term.is_read() && term.value->root() == output->root() && FindResult(first, term) == kNoTerm) return false;
      }
      for (int reader : schedule_.Readers(output)) {
        if (reader >= to) break;
        if (PositionOf(reader) != from && PositionOf(reader) != to) return false;
      }
    }
    return schedule_.CanDelay(from, to);
  }

  void Merge(ElementwiseStep& producer, ElementwiseStep& step, int position) {
    Formula& merged = producer.formula;
    const int produced = merged.last();
    int renumbered[Formula::kMaxTerms], count = 0;
    for (Term& term : step.formula.terms) {
      for (int& source : term.sources) source = source == kNoTerm ? kNoTerm : renumbered[source];
      const int result = FindResult(merged, term);
      renumbered[count++] = result == kNoTerm ? merged.Add(std::move(term)) : result;
    }
    for (int i = 0; i <= produced; ++i) {
      Term& term = merged.terms[i];
      if (!term.is_kept() || !schedule_.IsPrivate(term.value)) continue;
      const std::vector<int>& readers = schedule_.Readers(term.value);
      if (readers.empty() || readers.back() <= position) term.value = nullptr;
    }
    step.formula.terms = std::move(merged.terms);
    step.Update();
    InheritNodes(step, producer);
  }

  Program& program_;
  const Schedule schedule_;
  std::vector<int> moved_to_;
};

}  // namespace

void MergeElementwiseChains(Program& program) {
  Merger merger(program);
  for (size_t position = 0; position < program.steps.size(); ++position) merger.MergeInto(static_cast<int>(position));
}

}  // namespace tailor::optimize
