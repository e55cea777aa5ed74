// What a gradient function sees. It reads the forward op, and gives each wanted input its gradient in ordinary ops:
//
//   void Exp(Derivation& d) { d.Give(0, d.g() * d.y()); }
//
// After the first failure nothing more is applied, so gradient functions need no checks of their own.
#pragma once

#include "tensorflow_lite/graph/attributes.h"
#include "tensorflow_lite/graph/context.h"

namespace tailor::graph {

class Derivation;
using Integers = std::vector<int64_t>;

struct Term {
  Derivation* derivation = nullptr;
  Ref ref;
};

class Derivation {
 public:
  // A null in `upstream` stands for zeros.
  Derivation(Context& context, const Record& forward, const Refs& upstream, std::vector<bool> wanted);

  Context& context;
  const Record& forward;
  Refs gradients;  // by input; null for none

  // The forward op's inputs and outputs, and the gradients by its outputs.
  Term x(int position = 0);
  Term y(int position = 0);
  Term g(int position = 0);
  int num_inputs() const { return static_cast<int>(forward.inputs.size()); }
  int num_outputs() const { return static_cast<int>(forward.outputs.size()); }
  template <class T>
  T option(Field<T> field) const {
    return forward.op->node.option(field);
  }

  bool wants(int position) const { return position < num_inputs() && wanted_[position]; }
  void Give(int position, const Term& gradient);

  Term Op(OpCode op, const std::vector<Term>& inputs, const Attributes& attributes = {});
  std::vector<Term> Ops(OpCode op, const std::vector<Term>& inputs, const Attributes& attributes = {});
  // The forward op, with its options, on other inputs.
  Term Again(const std::vector<Term>& inputs);

  Term Float(float value) { return Floats({}, {value}); }
  Term Floats(const Shape& shape, const std::vector<float>& values);
  Term Int(int64_t value) { return Ints({}, {value}); }
  Term Ints(const Integers& values) { return Ints({static_cast<int64_t>(values.size())}, values); }
  Term Ints(const Shape& shape, const Integers& values);

  static bool HasRank(const Term& term) { return term.ref && term.ref->has_rank(); }
  // Known when the gradient is built; these fail if it is not.
  int Rank(const Term& term);
  int Axis(const Term& term, int64_t axis);  // counted from 0
  int64_t Size(const Term& term, int axis);
  Integers Content(const Term& term);
  // -1 for a free dimension.
  int64_t SizeIfFixed(const Term& term, int axis);

  // As int32 tensors, which are constants where they can be.
  Term ShapeOf(const Term& term);
  Term Extent(const Term& term, int axis);
  Term Join(const std::vector<Term>& extents);

  Term Reshape(const Term& term, const Term& shape) { return Op(OpCode::RESHAPE, {term, shape}); }
  Term Transpose(const Term& term, const Integers& order) { return Op(OpCode::TRANSPOSE, {term, Ints(order)}); }
  Term Sum(const Term& term, const Integers& axes, bool keep_dims = false);
  Term MatMul(const Term& left, const Term& right, bool transpose_left, bool transpose_right);
  Term Cast(const Term& term, DataType type = DataType::kFloat32);
  Term Where(const Term& condition, const Term& chosen) { return Where(condition, chosen, Float(0)); }
  Term Where(const Term& condition, const Term& chosen, const Term& otherwise);
  Term Filled(float value, const Term& like) { return Op(OpCode::BROADCAST_TO, {Float(value), ShapeOf(like)}); }

  // Sums a gradient of the shape of `result` down to that of `operand`, which was broadcast against `other`.
  Term Unbroadcast(const Term& gradient, const Term& operand, const Term& result, const Term& other = {});
  // g(), taken back through a fused activation.
  Term BeforeActivation(int activation);
  // Weights as float32, however they are stored.
  Term Real(const Term& weights);

  bool failed() const { return !status_.ok(); }
  void Fail(Status error);
  Status TakeStatus() { return std::move(status_); }

 private:
  std::vector<Term> Apply(const OperatorRef& op, const std::vector<Term>& inputs);
  Term UnbroadcastAtRunTime(const Term& gradient, const Term& operand);
  Term Value(DataType type, const Shape& shape, const void* data, size_t size);

  const Refs& upstream_;
  const std::vector<bool> wanted_;
  Status status_;
};

using GradientFunction = void (*)(Derivation&);

#define TAILOR_TERM_OPERATOR(symbol, op)                                                                     \
  inline Term operator symbol(const Term& a, const Term& b) { return a.derivation->Op(OpCode::op, {a, b}); } \
  inline Term operator symbol(const Term& a, float b) { return a symbol a.derivation->Float(b); }            \
  inline Term operator symbol(float a, const Term& b) { return b.derivation->Float(a) symbol b; }
TAILOR_TERM_OPERATOR(+, ADD)
TAILOR_TERM_OPERATOR(-, SUB)
TAILOR_TERM_OPERATOR(*, MUL)
TAILOR_TERM_OPERATOR(/, DIV)
TAILOR_TERM_OPERATOR(<, LESS)
TAILOR_TERM_OPERATOR(>, GREATER)
TAILOR_TERM_OPERATOR(<=, LESS_EQUAL)
TAILOR_TERM_OPERATOR(>=, GREATER_EQUAL)
#undef TAILOR_TERM_OPERATOR

inline Term operator-(const Term& a) { return a.derivation->Op(OpCode::NEG, {a}); }

}  // namespace tailor::graph
