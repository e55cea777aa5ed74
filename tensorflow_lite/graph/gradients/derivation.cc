#include "tensorflow_lite/graph/gradients/derivation.h"

#include <algorithm>

namespace tailor::graph {

using enum OpCode;

Derivation::Derivation(Context& context, const Record& forward, const Refs& upstream, std::vector<bool> wanted)
    : context(context),
      forward(forward),
      gradients(forward.inputs.size()),
      upstream_(upstream),
      wanted_(std::move(wanted)) {}

void Derivation::Fail(Status error) {
  if (!failed()) status_ = std::move(error);
}

Term Derivation::x(int position) {
  const Ref input = position < num_inputs() ? forward.inputs[position] : nullptr;
  if (!input) Fail(Error(StatusCode::kInvalidArgument, "input %d is absent", position));
  return {this, input};
}

Term Derivation::y(int position) { return {this, forward.outputs[position]}; }

Term Derivation::g(int position) {
  return upstream_[position] ? Term{this, upstream_[position]} : Filled(0, y(position));
}

void Derivation::Give(int position, const Term& gradient) {
  if (wants(position)) gradients[position] = gradient.ref;
}

std::vector<Term> Derivation::Apply(const OperatorRef& op, const std::vector<Term>& inputs) {
  Refs symbols, outputs;
  for (const Term& input : inputs) symbols.push_back(input.ref);
  if (!failed()) Fail(context.Apply(op, symbols, outputs));
  if (failed()) outputs.assign(std::max(1, num_inputs()), nullptr);
  std::vector<Term> terms;
  for (Ref& output : outputs) terms.push_back({this, std::move(output)});
  return terms;
}

std::vector<Term> Derivation::Ops(OpCode op, const std::vector<Term>& inputs, const Attributes& attributes) {
  std::shared_ptr<Operator> made;
  Fail(MakeOperator(op, attributes, made));
  return Apply(made, inputs);
}

Term Derivation::Op(OpCode op, const std::vector<Term>& inputs, const Attributes& attributes) {
  return Ops(op, inputs, attributes)[0];
}

Term Derivation::Again(const std::vector<Term>& inputs) {
  return Apply(std::make_shared<Operator>(Operator{.node = forward.op->node}), inputs)[0];
}

Term Derivation::Value(DataType type, const Shape& shape, const void* data, size_t size) {
  std::shared_ptr<Symbol> value;
  Fail(MakeValue(type, shape, data, size, value));
  return {this, value};
}

Term Derivation::Floats(const Shape& shape, const std::vector<float>& values) {
  return Value(DataType::kFloat32, shape, values.data(), 4 * values.size());
}

Term Derivation::Ints(const Shape& shape, const Integers& values) {
  const std::vector<int32_t> narrow(values.begin(), values.end());
  if (!std::equal(narrow.begin(), narrow.end(), values.begin())) Fail(Error("a size does not fit in int32"));
  return Value(DataType::kInt32, shape, narrow.data(), 4 * narrow.size());
}

int Derivation::Rank(const Term& term) {
  if (HasRank(term)) return term.ref->tensor.shape.rank();
  Fail(Error(StatusCode::kInvalidArgument,
             "it needs a rank that is known only at run time; give the placeholders a shape"));
  return 0;
}

int Derivation::Axis(const Term& term, int64_t axis) {
  if (!HasRank(term) && axis >= 0 && axis < kMaxRank) return static_cast<int>(axis);
  const int rank = Rank(term);
  if (axis >= -rank && axis < rank) return static_cast<int>(axis < 0 ? axis + rank : axis);
  Fail(Error(StatusCode::kInvalidArgument, "a tensor of rank %d has no axis %lld", rank, static_cast<long long>(axis)));
  return 0;
}

int64_t Derivation::SizeIfFixed(const Term& term, int axis) {
  if (term.ref && !HasRank(term)) return -1;
  axis = Axis(term, axis);
  return failed() || !term.ref ? 1 : term.ref->tensor.signature[axis];
}

int64_t Derivation::Size(const Term& term, int axis) {
  const int64_t size = SizeIfFixed(term, axis);
  if (size >= 0) return size;
  Fail(Error(StatusCode::kInvalidArgument, "it needs a fixed size for axis %d of %s", axis,
             term.ref->Describe().c_str()));
  return 1;
}

Integers Derivation::Content(const Term& term) {
  Integers integers;
  if (term.ref && !ReadIntegers(*term.ref, integers)) {
    Fail(Error(StatusCode::kInvalidArgument, "it needs its axes and paddings to be constants"));
  }
  return integers;
}

Term Derivation::ShapeOf(const Term& term) {
  if (!term.ref || !term.ref->is_static()) return Op(SHAPE, {term});
  return Ints({term.ref->tensor.shape.begin(), term.ref->tensor.shape.end()});
}

Term Derivation::Extent(const Term& term, int axis) {
  if (term.ref && term.ref->is_static()) return Int(Size(term, axis));
  return Op(GATHER, {ShapeOf(term), Int(Axis(term, axis))});
}

Term Derivation::Join(const std::vector<Term>& extents) {
  Integers all, one;
  for (const Term& extent : extents) {
    if (!extent.ref || !ReadIntegers(*extent.ref, one)) return Op(PACK, extents, {{"values_count", extents.size()}});
    all.push_back(one[0]);
  }
  return Ints(all);
}

Term Derivation::Sum(const Term& term, const Integers& axes, bool keep_dims) {
  return axes.empty() ? term : Op(SUM, {term, Ints(axes)}, {{"keep_dims", keep_dims}});
}

Term Derivation::MatMul(const Term& left, const Term& right, bool transpose_left, bool transpose_right) {
  return Op(BATCH_MATMUL, {left, right}, {{"adj_x", transpose_left}, {"adj_y", transpose_right}});
}

Term Derivation::Cast(const Term& term, DataType type) {
  return term.ref && term.ref->tensor.type == type ? term : Op(CAST, {term}, {{"out_data_type", Name(type)}});
}

Term Derivation::Where(const Term& condition, const Term& chosen, const Term& otherwise) {
  return Op(SELECT_V2, {condition, chosen, otherwise});
}

Term Derivation::Unbroadcast(const Term& gradient, const Term& operand, const Term& result, const Term& other) {
  if (other.ref && (other.ref == operand.ref || (HasRank(other) && Rank(other) == 0))) return gradient;
  if (!HasRank(operand) || !HasRank(result)) return UnbroadcastAtRunTime(gradient, operand);
  const int rank = Rank(result), added = rank - Rank(operand);
  Integers axes;
  bool undecided = false;
  for (int axis = 0; axis < rank; ++axis) {
    const int64_t size = axis < added ? 1 : SizeIfFixed(operand, axis - added);
    if (size == 1 && SizeIfFixed(result, axis) != 1) axes.push_back(axis);
    undecided |= size < 0 && (!HasRank(other) || (rank - axis <= Rank(other) && SizeIfFixed(other, axis - rank) != 1));
  }
  if (undecided) return UnbroadcastAtRunTime(gradient, operand);
  const bool only_added = static_cast<int>(axes.size()) == added && (axes.empty() || axes.back() == added - 1);
  return only_added ? Sum(gradient, axes) : Reshape(Sum(gradient, axes), ShapeOf(operand));
}

// Each size of the operand that turns out to be 1 names its axis, and each other names a spare axis in front.
Term Derivation::UnbroadcastAtRunTime(const Term& gradient, const Term& operand) {
  const Term shape = ShapeOf(operand), ones = Op(MINIMUM, {Op(MAXIMUM, {ShapeOf(gradient), Int(1)}), Int(1)});
  const Term is_one = Op(EQUAL, {Op(BROADCAST_ARGS, {shape, ones}), Int(1)});
  const Term axes = Where(is_one, Op(CUMSUM, {ones, Int(0)}), Int(0));
  return Reshape(Op(SUM, {Op(EXPAND_DIMS, {gradient, Int(0)}), axes}), shape);
}

Term Derivation::BeforeActivation(int activation) {
  enum { kNone, kRelu, kReluN1To1, kRelu6 };
  if (activation == kNone) return g();
  if (activation > kRelu6) Fail(Error(StatusCode::kInvalidArgument, "fused activation %d has no gradient", activation));
  const Term above = Where(y() > (activation == kReluN1To1 ? -1.0f : 0.0f), g());
  return activation == kRelu ? above : Where(y() < (activation == kRelu6 ? 6.0f : 1.0f), above);
}

Term Derivation::Real(const Term& weights) {
  if (!weights.ref) return weights;
  const Term dense = weights.ref->tensor.sparsity ? Op(DENSIFY, {weights}) : weights;
  return weights.ref->tensor.type == DataType::kFloat32 ? dense : Op(DEQUANTIZE, {dense});
}

}  // namespace tailor::graph
