// Hands elementwise work to the convolution or matrix product whose result it alone reads: a clamp becomes part of the
// kernel, and the rest runs on each block of the result while that is in cache.
#include <algorithm>

#include "tensorflow_lite/optimize/schedule.h"
#include "tensorflow_lite/steps/elementwise/step.h"
#include "tensorflow_lite/steps/linear.h"

namespace tailor::optimize {
namespace {

class FormulaFinisher final : public Finisher {
 public:
  explicit FormulaFinisher(Formula formula) : formula_(std::move(formula)) {}

  Status Prepare(Program&) override { return evaluator_.Prepare(formula_); }
  void Begin() override { evaluator_.Begin(); }
  void Finish(int64_t first, int64_t count, std::byte* data, int) override { evaluator_.Run(first, count, data); }

 private:
  Formula formula_;
  Evaluator evaluator_;
};

// True if the operation only clamps values of this type.
bool FindClamp(const Operation& operation, DataType type, Clamp& clamp) {
  clamp = operation.params.clamp;
  if (operation.meaning != Meaning::kLookUp || operation.type != type) return operation.IsClamp();
  const auto* table = static_cast<const uint8_t*>(operation.params.table);
  const int least = type == DataType::kInt8 ? INT8_MIN : 0;
  const auto entry = [&](int stored) { return ((table[stored & 255] - least) & 255) + least; };
  const int low = entry(least), high = entry(least + 255);
  for (int stored = least; stored < least + 256; ++stored) {
    if (entry(stored) != std::min(std::max(stored, low), high)) return false;
  }
  clamp = {static_cast<float>(low), static_cast<float>(high)};
  return low <= high;
}

// Moves a clamp that is the one user of `read` into the linear step. Returns the value that it was to write, if any.
Value* FoldClamp(Formula& formula, int read, LinearStep& linear) {
  if (formula.CountUses(read) != 1) return nullptr;
  const auto user = std::find_if(formula.terms.begin(), formula.terms.end(),
                                 [&](const Term& term) { return term.sources[0] == read; });
  Clamp clamp;
  if (user == formula.terms.end() || !FindClamp(user->operation, formula.TypeOf(read), clamp)) return nullptr;
  if (user->value && formula.terms.size() > 2) return nullptr;
  linear.clamp = Compose(linear.clamp, clamp);
  formula.Replace(static_cast<int>(user - formula.terms.begin()), read);
  return user->value;
}

// The read of the latest linear step that can take the formula, or kNoTerm.
int ChooseRead(const Program& program, const Schedule& schedule, const Formula& formula, int position) {
  int chosen = kNoTerm, latest = -1;
  for (int i = 0; i <= formula.last(); ++i) {
    const Term& term = formula.terms[i];
    if (!term.is_read() || !term.broadcast.is_identity() || schedule.OnlyReader(term.value) != position) continue;
    const int writer = schedule.Writer(term.value);
    const LinearStep* linear = writer > latest && program.steps[writer] ? program.steps[writer]->AsLinear() : nullptr;
    if (!linear || linear->finisher || !SameMemory(linear->output(), term.value) ||
        !schedule.CanDelay(writer, position))
      continue;
    const auto shares_memory = [&](const Term& other) {
      return other.is_read() && other.value->root() == term.value->root();
    };
    if (std::count_if(formula.terms.begin(), formula.terms.end(), shares_memory) > 1) continue;
    chosen = i;
    latest = writer;
  }
  return chosen;
}

}  // namespace

void FinishInLinearSteps(Program& program) {
  const Schedule schedule(program);
  for (int position = 0; position < static_cast<int>(program.steps.size()); ++position) {
    auto* step = schedule.At<ElementwiseStep>(position);
    const int read = step ? ChooseRead(program, schedule, step->formula, position) : kNoTerm;
    if (read == kNoTerm) continue;
    Formula& formula = step->formula;
    Value *product = formula.terms[read].value, *result = step->outputs[0];
    auto& slot = program.steps[schedule.Writer(product)];
    LinearStep& linear = *slot->AsLinear();
    if (!FoldClamp(formula, read, linear)) {
      step->Update();
      if (result->bytes != product->bytes) continue;
      for (Term& term : formula.terms) {
        if (term.value == product || term.value == result) term.value = nullptr;
        if (term.value) (term.is_read() ? linear.inputs : linear.outputs).push_back(term.value);
      }
      linear.finisher = std::make_unique<FormulaFinisher>(std::move(formula));
    }
    linear.outputs[0] = ViewLike(program, result, *linear.output(), linear.output()->shape);
    InheritNodes(linear, *step);
    program.steps[position] = std::move(slot);
  }
}

}  // namespace tailor::optimize
