#include "tensorflow_lite/ops/common/sparse.h"

#include "tensorflow_lite/core/arithmetic.h"

namespace tailor::ops {
namespace {

// The stored elements are the leaves of a tree with a level for each axis, and one more for each axis cut into blocks.
struct Tree {
  struct Level {
    int64_t length, stride;
  };
  std::shared_ptr<const Sparsity> sparsity;
  std::vector<Level> levels;
  size_t element_size;
};

Status Malformed() { return Error("the description of a sparse tensor is malformed"); }

Status FindLevels(const Tensor& tensor, Tree& tree) {
  const Sparsity& sparsity = *tensor.sparsity;
  const size_t rank = tensor.shape.rank(), depth = rank + sparsity.block_map.size();
  if (depth == 0 || depth > 2 * rank || sparsity.traversal_order.size() != depth ||
      sparsity.dimensions.size() != depth) {
    return Malformed();
  }
  Tree::Level axes[2 * kMaxRank];
  for (size_t axis = 0; axis < rank; ++axis) axes[axis] = {tensor.shape[axis], tensor.shape.Product(axis + 1, rank)};
  uint32_t seen = 0;
  for (size_t level = 0; level < depth; ++level) {
    const size_t axis = sparsity.traversal_order[level];
    if (axis >= depth || seen >> axis & 1) return Malformed();
    seen |= 1u << axis;
    if (axis < rank) continue;
    const size_t cut = sparsity.block_map[axis - rank];
    const int64_t block = sparsity.dimensions[level].dense_size;
    if (cut >= rank || block <= 0 || axes[cut].length % block != 0) return Malformed();
    axes[axis] = {block, axes[cut].stride};
    axes[cut] = {axes[cut].length / block, SaturatingProduct(axes[cut].stride, block)};
  }
  for (int32_t axis : sparsity.traversal_order) tree.levels.push_back(axes[axis]);
  return {};
}

// Checks every level against the one above, and returns the number of leaves or -1.
int64_t CountLeaves(const Tree& tree) {
  int64_t nodes = 1;
  for (size_t level = 0; level < tree.levels.size(); ++level) {
    const Sparsity::Dimension& dimension = tree.sparsity->dimensions[level];
    if (!dimension.compressed) {
      if (dimension.dense_size != tree.levels[level].length) return -1;
      nodes = SaturatingProduct(nodes, dimension.dense_size);
      continue;
    }
    const std::vector<int32_t>& segments = dimension.segments;
    if (static_cast<int64_t>(segments.size()) <= nodes || segments[0] < 0) return -1;
    for (int64_t node = 0; node < nodes; ++node) {
      if (segments[node] > segments[node + 1]) return -1;
    }
    nodes = segments[nodes];
    if (static_cast<int64_t>(dimension.indices.size()) < nodes) return -1;
    for (int64_t node = 0; node < nodes; ++node) {
      if (dimension.indices[node] < 0 || dimension.indices[node] >= tree.levels[level].length) return -1;
    }
  }
  return nodes;
}

void Expand(const Tree& tree, size_t level, int64_t node, const std::byte* leaves, std::byte* dense) {
  const Sparsity::Dimension& dimension = tree.sparsity->dimensions[level];
  const auto [length, stride] = tree.levels[level];
  const size_t size = tree.element_size;
  const int64_t first = dimension.compressed ? dimension.segments[node] : node * length;
  const int64_t end = dimension.compressed ? dimension.segments[node + 1] : first + length;
  for (int64_t child = first; child < end; ++child) {
    std::byte* target = dense + (dimension.compressed ? dimension.indices[child] : child - first) * stride * size;
    if (level + 1 < tree.levels.size()) {
      Expand(tree, level + 1, child, leaves, target);
    } else {
      std::memcpy(target, leaves + child * size, size);
    }
  }
}

}  // namespace

Status DenseInput(Lowering& op, int position, Value*& dense) {
  dense = op.input(position);
  const int index = op.node.inputs[position];
  const Tensor& tensor = op.subgraph.tensors[index];
  if (!tensor.sparsity) return {};
  const Model& model = *op.environment.model;
  const int subgraph = static_cast<int>(&op.subgraph - model.graph().subgraphs.data());
  std::shared_ptr<Constant> constant = model.FindFolded(subgraph, index).constant;
  if (!constant) {
    TAILOR_REQUIRE(tensor.constant && SizeOf(tensor.type) > 0, "a sparse tensor must be a constant of whole bytes");
    Tree tree = {tensor.sparsity, {}, SizeOf(tensor.type)};
    TAILOR_TRY(FindLevels(tensor, tree));
    const int64_t leaves = CountLeaves(tree), bytes = BytesOf(tensor.type, tensor.shape);
    if (leaves < 0 || leaves > static_cast<int64_t>(tensor.constant->size() / tree.element_size)) return Malformed();
    constant = Constant::Lazy(bytes, [tree, bytes, leaves, stored = tensor.constant](std::byte* target) {
      std::memset(target, 0, bytes);
      return leaves ? stored->Visit([&](const std::byte* data) { Expand(tree, 0, 0, data, target); }) : Status();
    });
    model.KeepFolded(subgraph, index, {tensor.shape, constant});
  }
  dense = op.program.NewConstant(tensor.type, tensor.shape, std::move(constant), &tensor.quantization);
  return {};
}

}  // namespace tailor::ops
