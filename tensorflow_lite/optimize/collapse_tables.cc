// Whatever leads from one byte to another, through any terms and constant scalars, is one table. The table is made by
// running those terms on every byte, so no result changes.
#include <algorithm>

#include "tensorflow_lite/optimize/schedule.h"
#include "tensorflow_lite/steps/elementwise/step.h"
#include "tensorflow_lite/steps/elementwise/table.h"

namespace tailor::optimize {
namespace {

constexpr int kConstant = -2;

bool IsByte(const Term& term) {
  return term.operation.type == DataType::kInt8 || term.operation.type == DataType::kUInt8;
}

// For each term, the earliest byte term that alone decides it: itself for a byte that has none, else kNoTerm.
void FindOrigins(const Formula& formula, int* origins) {
  for (int i = 0; i <= formula.last(); ++i) {
    const Term& term = formula.terms[i];
    int origin = !term.is_read() || (term.value->constant && term.value->size() == 1) ? kConstant : kNoTerm;
    for (int source : term.sources) {
      if (source == kNoTerm || origins[source] == kConstant) continue;
      origin = origin == kConstant || origin == origins[source] ? origins[source] : kNoTerm;
    }
    origins[i] = origin == kNoTerm && IsByte(term) ? i : origin;
  }
}

Status Tabulate(const Formula& formula, int origin, int result, ByteTable& table) {
  Value written(formula.TypeOf(result), {256});
  Formula part = formula;
  part.size = 256;
  part.terms.erase(part.terms.begin() + result + 1, part.terms.end());
  for (Term& term : part.terms) {
    if (!term.is_read()) term.value = nullptr;
    term.broadcast = {};
    if (term.is_read() && term.value->size() == 1) term.broadcast = {term.value->shape, written.shape};
  }
  part.terms[origin] = {.operation = {.type = formula.TypeOf(origin), .meaning = Meaning::kRead}};
  part.terms[result].value = &written;
  part.Prune();
  written.data = reinterpret_cast<std::byte*>(table.data());
  Evaluator evaluator;
  TAILOR_TRY(evaluator.Prepare(part));
  ByteTable bytes = kEveryByte;
  evaluator.Run(0, 256, reinterpret_cast<std::byte*>(bytes.data()));
  return {};
}

// Does away with a term that equals `origin`, if its value can be had another way.
void Bypass(const Schedule& schedule, int position, Formula& formula, int copy, int origin) {
  Value *&kept = formula.terms[copy].value, *&original = formula.terms[origin].value;
  if (formula.TypeOf(copy) != formula.TypeOf(origin) || !formula.terms[origin].broadcast.is_identity()) return;
  if (kept && original) {
    if (!schedule.Alias(kept, original, 0, position)) return;
  } else if (kept) {
    original = kept;
  }
  kept = nullptr;
  formula.Replace(copy, origin);
}

}  // namespace

void CollapseTables(Program& program) {
  const Schedule schedule(program);
  for (size_t position = 0; position < program.steps.size(); ++position) {
    auto* step = schedule.At<ElementwiseStep>(static_cast<int>(position));
    if (!step || std::none_of(step->formula.terms.begin(), step->formula.terms.end(), IsByte)) continue;
    Formula& formula = step->formula;
    int origins[Formula::kMaxTerms];
    FindOrigins(formula, origins);
    // Backwards, to pass over the terms that a later table has replaced.
    bool needed[Formula::kMaxTerms] = {};
    for (int i = formula.last(); i >= 0; --i) {
      Term& term = formula.terms[i];
      if (!needed[i] && !term.is_kept()) continue;
      if (const int origin = origins[i]; IsByte(term) && origin >= 0 && origin != i) {
        ByteTable table;
        program.Fail(Tabulate(formula, origin, i, table));
        term = {LookingUp(program.environment.isa, table, term.operation.type), {origin, kNoTerm, kNoTerm}, term.value};
        if (table == kEveryByte) Bypass(schedule, static_cast<int>(position), formula, i, origin);
      }
      for (int source : term.sources) {
        if (source != kNoTerm) needed[source] = true;
      }
    }
    step->Update();
    if (step->outputs.empty()) program.steps[position].reset();
  }
}

}  // namespace tailor::optimize
