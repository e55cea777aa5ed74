// Ops that give the same bytes another shape or type.
#include "tensorflow_lite/core/arithmetic.h"
#include "tensorflow_lite/ops/common/checks.h"
#include "tensorflow_lite/ops/common/shapes.h"
#include "tensorflow_lite/ops/movement/rules.h"

namespace tailor::ops {
namespace {

Status KeepElements(Lowering& op, Rearrangement& result) {
  result.Add(op.input(0), Piece::Run(op.input(0)->size()));
  return {};
}

Status TooManyDimensions() { return Error("the new shape has more than %d dimensions", kMaxRank); }

Status RequestedDimensions(Lowering& op, std::vector<int64_t>& dimensions) {
  const Value* tensor = op.input(1);
  if (tensor && tensor->rank() == 1 && (tensor->type == DataType::kInt32 || tensor->type == DataType::kInt64)) {
    if (tensor->size() > kMaxRank) return TooManyDimensions();
    return op.KnownIntegers(1, dimensions);
  }
  for (int32_t dimension : op.option(ReshapeOptions::new_shape)) dimensions.push_back(dimension);
  if (dimensions.size() == 1 && dimensions[0] == 0) dimensions.clear();  // how early converters wrote a scalar
  return {};
}

// This mostly follows a resized input, so it points at the dimension that the model's author fixed.
Status Mismatch(const Lowering& op, const Shape& requested) {
  const Value& input = *op.input(0);
  const Shape& saved = op.subgraph.tensors[op.node.inputs[0]].shape;
  std::string cause;
  for (int axis = 0; axis < input.rank() && saved.rank() == input.rank() && cause.empty(); ++axis) {
    if (saved[axis] == input.shape[axis]) continue;
    cause = Format(": the model fixes dimension %d at %d, and it is now %d", axis, saved[axis], input.shape[axis]);
  }
  return Error("cannot reshape %s (%lld elements) to %s%s", input.shape.ToString().c_str(),
               static_cast<long long>(input.size()), requested.ToString().c_str(), cause.c_str());
}

}  // namespace

Status ReshapeRule(Lowering& op, Rearrangement& result) {
  TAILOR_TRY(op.Expect(1, 1, 1));
  std::vector<int64_t> dimensions;
  TAILOR_TRY(RequestedDimensions(op, dimensions));
  if (dimensions.size() > kMaxRank) return TooManyDimensions();
  int free_axis = -1;
  int64_t fixed = 1;  // leaves out zeros, so that a free dimension of an empty tensor follows from the others
  bool empty = false;
  for (int64_t dimension : dimensions) {
    TAILOR_REQUIRE(dimension >= 0 || (dimension == -1 && free_axis < 0),
                   "the new shape may have one dimension of -1, and no other that is negative");
    if (dimension == -1) free_axis = result.shape.rank();
    if (dimension > 0) fixed = SaturatingProduct(fixed, dimension);
    empty |= dimension == 0;
    result.shape.Append(dimension);
  }
  const Shape requested = result.shape;
  const Value& input = *op.input(0);
  if (free_axis >= 0) {
    int64_t elements = 1;
    for (int32_t dimension : input.shape) elements *= dimension == 0 && empty ? 1 : dimension;
    result.shape.Set(free_axis, elements / fixed);
  }
  if (result.shape.size() != input.size()) return Mismatch(op, requested);
  return KeepElements(op, result);
}

Status SqueezeRule(Lowering& op, Rearrangement& result) {
  TAILOR_TRY(op.Expect(1, 1));
  const Shape& shape = op.input(0)->shape;
  uint32_t named = 0;
  for (int32_t given : op.option(SqueezeOptions::squeeze_dims)) {
    int axis;
    TAILOR_TRY(ResolveAxis(given, shape.rank(), axis));
    TAILOR_REQUIRE(shape[axis] == 1, "cannot squeeze axis %d of %s", axis, shape.ToString().c_str());
    named |= 1u << axis;
  }
  for (int axis = 0; axis < shape.rank(); ++axis) {
    if (named ? !(named >> axis & 1) : shape[axis] != 1) result.shape.Append(shape[axis]);
  }
  return KeepElements(op, result);
}

Status ExpandDimsRule(Lowering& op, Rearrangement& result) {
  TAILOR_TRY(op.Expect(2, 1));
  int axis;
  TAILOR_TRY(KnownAxis(op, 1, op.input(0)->rank() + 1, axis));
  result.shape = WithAxis(op.input(0)->shape, axis, 1);
  return KeepElements(op, result);
}

Status LowerReshape(Lowering& op) { return LowerRule(op, ReshapeRule); }
Status LowerSqueeze(Lowering& op) { return LowerRule(op, SqueezeRule); }
Status LowerExpandDims(Lowering& op) { return LowerRule(op, ExpandDimsRule); }

Status LowerBitcast(Lowering& op) {
  TAILOR_TRY(op.Expect(1, 1));
  Value* input = op.input(0);
  const DataType type = op.declared_output(0).type;
  const int from = SizeOf(input->type), to = SizeOf(type);
  TAILOR_REQUIRE(to > 0 && type != DataType::kResource, "cannot cast bits to %s", Name(type));
  Shape shape = input->shape;
  if (from > to) shape.Append(from / to);
  if (from < to) {
    TAILOR_REQUIRE(shape.rank() > 0 && shape.back() == to / from, "%s needs a last dimension of %d to become %s",
                   input->Describe().c_str(), to / from, Name(type));
    shape = WithoutAxis(shape, shape.rank() - 1);
  }
  // A copy, since a view would be aligned only for the input's type, and rewrites take views to keep their type.
  Value* output = op.Output(0, shape, type);
  op.Emit("bitcast", {input}, {output}, [=](Environment&) -> Status {
    std::memcpy(output->data, input->data, output->bytes);
    if (type == DataType::kBool) {
      for (size_t i = 0; i < output->bytes; ++i) output->as<uint8_t>()[i] = output->as<uint8_t>()[i] != 0;
    }
    return {};
  });
  return {};
}

}  // namespace tailor::ops
