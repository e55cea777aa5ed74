// Matrix products, and resizing, which is one along each axis.
#include "tensorflow_lite/graph/gradients/registry.h"

namespace tailor::graph {
namespace {

using enum OpCode;
using D = Derivation;

Term AsRows(D& d, const Term& term, int64_t length) {
  const bool is_so = d.HasRank(term) && d.Rank(term) == 2 && d.SizeIfFixed(term, 1) == length;
  return is_so ? term : d.Reshape(term, d.Ints({-1, length}));
}

void FullyConnected(D& d) {
  const int64_t columns = d.Size(d.x(1), 0), depth = d.Size(d.x(1), 1);
  const Term g = AsRows(d, d.BeforeActivation(d.option(FullyConnectedOptions::fused_activation_function)), columns);
  if (d.wants(0)) d.Give(0, d.Reshape(d.MatMul(g, d.Real(d.x(1)), false, false), d.ShapeOf(d.x(0))));
  if (d.wants(1)) d.Give(1, d.MatMul(g, AsRows(d, d.x(0), depth), true, false));
  if (d.wants(2)) d.Give(2, d.Reshape(d.Sum(g, {0}), d.ShapeOf(d.x(2))));
}

void BatchMatMul(D& d) {
  const bool adj_x = d.option(BatchMatMulOptions::adj_x), adj_y = d.option(BatchMatMulOptions::adj_y);
  const Term a = d.x(0), g = d.g();
  const auto give = [&](int position, const Term& product) {
    const bool is_stacked = !d.HasRank(d.y()) || d.Rank(d.y()) > 2;
    d.Give(position, is_stacked ? d.Unbroadcast(product, d.x(position), product) : product);
  };
  if (d.wants(0)) {
    const Term b = d.Real(d.x(1));
    give(0, adj_x ? d.MatMul(b, g, adj_y, true) : d.MatMul(g, b, false, !adj_y));
  }
  if (!d.wants(1)) return;
  // One matrix that serves the whole stack gets one long product, and no stack of gradients.
  if (d.HasRank(d.y()) && d.Rank(d.x(1)) == 2 && d.Rank(a) > 2 && !adj_x && d.SizeIfFixed(a, -1) > 0 &&
      d.SizeIfFixed(d.y(), -1) > 0) {
    const Term rows = AsRows(d, a, d.Size(a, -1)), g_rows = AsRows(d, g, d.Size(d.y(), -1));
    return d.Give(1, adj_y ? d.MatMul(g_rows, rows, true, false) : d.MatMul(rows, g_rows, true, false));
  }
  give(1, adj_y ? d.MatMul(g, a, true, adj_x) : d.MatMul(a, g, !adj_x, false));
}

// The op's own weights along one axis, [new size, old size], are what it makes of an identity matrix.
Term ResizingMatrix(D& d, int axis) {
  const int64_t old_size = d.Size(d.x(), axis), new_size = d.Size(d.y(), axis);
  const Term positions = d.Op(RANGE, {d.Int(0), d.Int(old_size), d.Int(1)});
  const Term identity = d.Cast(d.Op(EQUAL, {d.Reshape(positions, d.Ints({1, old_size, 1, 1})), positions}));
  return d.Reshape(d.Again({identity, d.Ints({new_size, 1})}), d.Ints({new_size, old_size}));
}

void Resize(D& d) {
  const Term across = d.MatMul(ResizingMatrix(d, 2), d.g(), true, false);
  const Term rows = d.Reshape(across, d.Ints({-1, d.Size(d.y(), 1), d.Size(d.x(), 2) * d.Size(d.x(), 3)}));
  d.Give(0, d.Reshape(d.MatMul(ResizingMatrix(d, 1), rows, true, false), d.ShapeOf(d.x())));
}

}  // namespace

GradientFunction LinearGradient(OpCode op) {
  if (op == FULLY_CONNECTED) return FullyConnected;
  if (op == BATCH_MATMUL) return BatchMatMul;
  return op == RESIZE_BILINEAR || op == RESIZE_NEAREST_NEIGHBOR ? Resize : nullptr;
}

}  // namespace tailor::graph
