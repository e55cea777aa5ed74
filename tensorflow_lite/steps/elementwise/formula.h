// What an elementwise step computes: a list of terms, each over all the elements.
#pragma once

#include <memory>
#include <vector>

#include "tensorflow_lite/kernels/elementwise/broadcast.h"
#include "tensorflow_lite/kernels/elementwise/map.h"
#include "tensorflow_lite/plan/value.h"

namespace tailor {

inline bool IsBounded(Clamp clamp) { return clamp.min != Clamp().min || clamp.max != Clamp().max; }

// One clamp after another.
Clamp Compose(Clamp first, Clamp second);

// What a kernel does, for the rewrites that care.
enum class Meaning : uint8_t {
  kOther,
  kRead,
  kAffine,    // float32 clamp(a * p + q)
  kMultiply,  // float32 clamp(a * b)
  kClamped,   // any other float32 kernel that ends with the clamp
  kLess,      // float32 a < b
  kSelect,    // a ? b : c
  kLookUp,    // bytes to bytes, through 256 entries
};

struct Operation {
  kernels::MapKernel kernel = nullptr;
  DataType type = DataType::kFloat32;  // of the result
  Meaning meaning = Meaning::kOther;
  uint8_t cost = 1;  // roughly, in float32 additions
  kernels::MapParams params;
  std::shared_ptr<const void> table;  // owns params.table

  // For an operation on one operand.
  void Run(size_t count, const void* input, void* output) const { kernel(count, input, input, input, output, params); }

  // True if it does nothing but clamp, or nothing but multiply.
  bool IsClamp() const { return AddsNothing() && params.p == 1; }
  bool IsScaling() const { return AddsNothing() && !IsBounded(params.clamp); }
  // Adding -0.0 changes no number, whereas adding 0.0 changes -0.0.
  bool AddsNothing() const { return meaning == Meaning::kAffine && params.q == 0 && __builtin_signbit(params.q); }
};

inline constexpr int kNoTerm = -1;

struct Term {
  Operation operation;
  int sources[3] = {kNoTerm, kNoTerm, kNoTerm};  // earlier terms
  // For a read, the value. For any other term, where its result is kept, if anywhere.
  Value* value = nullptr;
  kernels::Broadcast broadcast;  // for a read

  bool is_read() const { return operation.meaning == Meaning::kRead; }
  bool is_kept() const { return value && !is_read(); }
};

// The last term is the main result. A term's number is its position.
class Formula {
 public:
  static constexpr int kMaxTerms = 48;

  explicit Formula(const Shape& shape);

  // Reads a value whose shape broadcasts to the formula's.
  int Read(Value* value);
  int Apply(Operation operation, int a, int b = kNoTerm, int c = kNoTerm);
  // Adds a term whose sources are in this formula. A read that is here already is not added again.
  int Add(Term term);

  int last() const { return static_cast<int>(terms.size()) - 1; }
  DataType TypeOf(int term) const { return terms[term].operation.type; }
  int CountUses(int term) const;
  // Makes the users of one term use another, earlier than they are.
  void Replace(int term, int replacement);
  // Drops the terms that no kept result needs.
  void Prune();

  Shape shape;
  int64_t size;
  std::vector<Term> terms;
};

// The one float32 that a constant holds, if it is such.
bool IsFloatScalar(Value* value, float& scalar);

}  // namespace tailor
