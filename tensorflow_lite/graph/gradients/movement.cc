// Ops that only move elements. The gradient moves them back, and adds up those that were copied.
#include "tensorflow_lite/graph/gradients/registry.h"

namespace tailor::graph {
namespace {

using enum OpCode;
using D = Derivation;

// Whatever the op does to the elements, it does to their positions. So it can tell where each one came from.
void ByPosition(D& d, int data) {
  const Term shape = d.ShapeOf(d.x(data));
  const Ref& input = d.x(data).ref;
  const Term count =
      input && input->is_static() ? d.Int(input->tensor.shape.size()) : d.Op(REDUCE_PROD, {shape, d.Ints({0})});
  std::vector<Term> inputs;
  for (int position = 0; position < d.num_inputs(); ++position) inputs.push_back(d.x(position));
  inputs[data] = d.Reshape(d.Op(RANGE, {d.Int(0), count, d.Int(1)}), shape);
  const Term origins = d.Reshape(d.Again(inputs), d.Ints({-1, 1}));
  d.Give(data, d.Reshape(d.Op(SCATTER_ND, {origins, d.Reshape(d.g(), d.Ints({-1})), d.Join({count})}), shape));
}

// Whole rows, which is much cheaper for a large table.
void ScatterRows(D& d, int table, const Term& rows) {
  const Term indices = d.Op(EXPAND_DIMS, {d.Cast(rows, DataType::kInt32), d.Int(-1)});
  d.Give(table, d.Op(SCATTER_ND, {indices, d.g(), d.ShapeOf(d.x(table))}));
}

void Gather(D& d) {
  const bool takes_rows = d.option(GatherOptions::axis) == 0 && d.option(GatherOptions::batch_dims) == 0;
  takes_rows&& d.Rank(d.x(1)) > 0 ? ScatterRows(d, 0, d.x(1)) : ByPosition(d, 0);
}

void Transpose(D& d) {
  const Integers order = d.Content(d.x(1));
  Integers inverse(kMaxRank);
  for (size_t axis = 0; axis < order.size(); ++axis) inverse[d.Axis(d.x(), order[axis])] = axis;
  inverse.resize(order.size());
  d.Give(0, d.Transpose(d.g(), inverse));
}

void GiveAll(D& d, const std::vector<Term>& gradients) {
  for (size_t position = 0; position < gradients.size(); ++position) d.Give(position, gradients[position]);
}

std::vector<Term> AllUpstream(D& d) {
  std::vector<Term> gradients;
  for (int position = 0; position < d.num_outputs(); ++position) gradients.push_back(d.g(position));
  return gradients;
}

void Concatenation(D& d) {
  const int axis = d.Axis(d.y(), d.option(ConcatenationOptions::axis));
  std::vector<Term> sizes;
  for (int position = 0; position < d.num_inputs(); ++position) sizes.push_back(d.Extent(d.x(position), axis));
  const Term g = d.BeforeActivation(d.option(ConcatenationOptions::fused_activation_function));
  GiveAll(d, d.Ops(SPLIT_V, {g, d.Join(sizes), d.Int(axis)}, {{"num_splits", sizes.size()}}));
}

void Split(D& d, int data, int axis_position) {
  const Integers axis = d.Content(d.x(axis_position));
  d.Give(data, d.Op(CONCATENATION, AllUpstream(d), {{"axis", axis.empty() ? 0 : axis[0]}}));
}

void Pad(D& d) {
  const Integers paddings = d.Content(d.x(1));
  Integers begin;
  for (size_t i = 0; i < paddings.size(); i += 2) begin.push_back(paddings[i]);
  const Term inner = d.Op(SLICE, {d.g(), d.Ints(begin), d.ShapeOf(d.x())});
  d.Give(0, inner);
  if (!d.wants(2)) return;
  const Term margin = d.g() * d.Again({d.Filled(0, d.x()), d.x(1), d.Float(1)});
  d.Give(2, d.Reshape(d.Sum(d.Reshape(margin, d.Ints({-1})), {0}), d.ShapeOf(d.x(2))));
}

void Slice(D& d) {
  const Term before = d.Cast(d.x(1), DataType::kInt32), after = d.ShapeOf(d.x()) - d.ShapeOf(d.y()) - before;
  d.Give(0, d.Op(PAD, {d.g(), d.Op(PACK, {before, after}, {{"values_count", 2}, {"axis", 1}})}));
}

void Pack(D& d) {
  GiveAll(d, d.Ops(UNPACK, {d.g()}, {{"num", d.num_inputs()}, {"axis", d.option(PackOptions::axis)}}));
}

void Unpack(D& d) {
  d.Give(0, d.Op(PACK, AllUpstream(d), {{"values_count", d.num_outputs()}, {"axis", d.option(UnpackOptions::axis)}}));
}

void Blocks(D& d, OpCode inverse, int size) { d.Give(0, d.Op(inverse, {d.g()}, {{"block_size", size}})); }

}  // namespace

GradientFunction MovementGradient(OpCode op) {
  // clang-format off
  switch (op) {
    case RESHAPE: case SQUEEZE: case EXPAND_DIMS: return [](D& d) { d.Give(0, d.Reshape(d.g(), d.ShapeOf(d.x()))); };
    case STRIDED_SLICE: case MIRROR_PAD: case TILE: case GATHER_ND: return [](D& d) { ByPosition(d, 0); };
    case REVERSE_V2: case REVERSE_SEQUENCE: return [](D& d) { d.Give(0, d.Again({d.g(), d.x(1)})); };
    case GATHER: return Gather;
    case EMBEDDING_LOOKUP: return [](D& d) { ScatterRows(d, 1, d.x(0)); };
    case SCATTER_ND: return [](D& d) { d.Give(1, d.Op(GATHER_ND, {d.g(), d.x(0)})); };
    case TRANSPOSE: return Transpose;
    case CONCATENATION: return Concatenation;
    case SPLIT: return [](D& d) { Split(d, 1, 0); };
    case SPLIT_V: return [](D& d) { Split(d, 0, 2); };
    case PACK: return Pack;
    case UNPACK: return Unpack;
    case PAD: case PADV2: return Pad;
    case SLICE: return Slice;
    case BROADCAST_TO: return [](D& d) { d.Give(0, d.Unbroadcast(d.g(), d.x(), d.y())); };
    case FILL: return [](D& d) { d.Give(1, d.Unbroadcast(d.g(), d.x(1), d.y())); };
    case DEPTH_TO_SPACE: return [](D& d) { Blocks(d, SPACE_TO_DEPTH, d.option(DepthToSpaceOptions::block_size)); };
    case SPACE_TO_DEPTH: return [](D& d) { Blocks(d, DEPTH_TO_SPACE, d.option(SpaceToDepthOptions::block_size)); };
    case BATCH_TO_SPACE_ND: return [](D& d) { d.Give(0, d.Op(SPACE_TO_BATCH_ND, {d.g(), d.x(1), d.x(2)})); };
    case SPACE_TO_BATCH_ND: return [](D& d) { d.Give(0, d.Op(BATCH_TO_SPACE_ND, {d.g(), d.x(1), d.x(2)})); };
    default: return nullptr;
  }
  // clang-format on
}

}  // namespace tailor::graph
