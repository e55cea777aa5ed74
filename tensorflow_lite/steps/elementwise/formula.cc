#include "tensorflow_lite/steps/elementwise/formula.h"

#include <algorithm>

#include "tensorflow_lite/plan/program.h"

namespace tailor {

Clamp Compose(Clamp first, Clamp second) {
  return {std::clamp(first.min, second.min, second.max), std::clamp(first.max, second.min, second.max)};
}

Formula::Formula(const Shape& shape) : shape(shape), size(shape.size()) { terms.reserve(3); }

int Formula::Read(Value* value) {
  return Add({.operation = {.type = value->type, .meaning = Meaning::kRead},
              .value = value,
              .broadcast = {value->shape, shape}});
}

int Formula::Apply(Operation operation, int a, int b, int c) {
  if (operation.table) operation.params.table = operation.table.get();
  return Add({.operation = std::move(operation), .sources = {a, b, c}});
}

int Formula::Add(Term term) {
  for (size_t i = 0; term.is_read() && i < terms.size(); ++i) {
    const Term& other = terms[i];
    if (other.is_read() && other.operation.type == term.operation.type && other.broadcast == term.broadcast &&
        SameMemory(other.value, term.value)) {
      return static_cast<int>(i);
    }
  }
  terms.push_back(std::move(term));
  return last();
}

int Formula::CountUses(int term) const {
  int uses = terms[term].is_kept();
  for (const Term& user : terms) {
    for (int source : user.sources) uses += source == term;
  }
  return uses;
}

void Formula::Replace(int term, int replacement) {
  for (Term& user : terms) {
    for (int& source : user.sources) source = source == term ? replacement : source;
  }
}

void Formula::Prune() {
  const int count = static_cast<int>(terms.size());
  bool needed[kMaxTerms] = {};
  for (int i = count - 1; i >= 0; --i) {
    needed[i] |= terms[i].is_kept();
    for (int source : terms[i].sources) {
      if (needed[i] && source != kNoTerm) needed[source] = true;
    }
  }
  int renumbered[kMaxTerms], kept = 0;
  for (int i = 0; i < count; ++i) {
    if (!needed[i]) continue;
    for (int& source : terms[i].sources) source = source == kNoTerm ? kNoTerm : renumbered[source];
    if (kept != i) terms[kept] = std::move(terms[i]);
    renumbered[i] = kept++;
  }
  terms.erase(terms.begin() + kept, terms.end());
}

bool IsFloatScalar(Value* value, float& scalar) {
  if (!value->constant || value->type != DataType::kFloat32 || value->size() != 1 || !value->Load().ok()) return false;
  scalar = *value->as<float>();
  return true;
}

}  // namespace tailor
