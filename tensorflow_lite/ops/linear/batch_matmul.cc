#include "tensorflow_lite/core/arithmetic.h"
#include "tensorflow_lite/kernels/transpose.h"
#include "tensorflow_lite/ops/linear/operands.h"
#include "tensorflow_lite/steps/copy.h"

namespace tailor::ops {
namespace {

Value* TransposeMatrices(Lowering& op, Value* value) {
  const int rank = value->rank();
  int order[kMaxRank];
  Shape shape;
  for (int axis = 0; axis < rank; ++axis) {
    order[axis] = axis < rank - 2 ? axis : 2 * rank - 3 - axis;
    shape.Append(value->shape[order[axis]]);
  }
  Value* transposed = op.program.NewValue(value->type, shape, value->quantization);
  auto copy = std::make_unique<CopyStep>(transposed);
  copy->Add(value, Piece::Permutation(value->shape, order));
  copy->transposes = &kernels::Get<kernels::TransposeKernels>(op.environment.isa);
  op.Emit(std::move(copy));
  return transposed;
}

// The length of a stack's axis, counted from the innermost; 1 past its rank.
int StackLength(const Shape& shape, int from_end) {
  return from_end < shape.rank() - 2 ? shape[shape.rank() - 3 - from_end] : 1;
}

// Broadcasts two stacks, from the innermost axis outwards.
std::vector<Linear::Pair> PairMatrices(const Shape& left, const Shape& right, const Shape& output) {
  std::vector<Linear::Pair> pairs = {{0, 0}};
  Linear::Pair stride = {1, 1};
  for (int axis = 0; axis < output.rank() - 2; ++axis) {
    const int left_length = StackLength(left, axis), right_length = StackLength(right, axis);
    const size_t inner = pairs.size();
    pairs.resize(inner * StackLength(output, axis));
    for (size_t i = inner; i < pairs.size(); ++i) {
      pairs[i] = {pairs[i - inner].input + (left_length > 1 ? stride.input : 0),
                  pairs[i - inner].weights + (right_length > 1 ? stride.weights : 0)};
    }
    stride = {stride.input * left_length, stride.weights * right_length};
  }
  return pairs;
}

}  // namespace

Status BatchMatMul(Lowering& op, LinearFactory convolution, LinearFactory sums) {
  TAILOR_TRY(op.Expect(2, 1));
  Linear linear{op.input(0), op.input(1)};
  TAILOR_REQUIRE(linear.input->rank() >= 2 && linear.weights->rank() >= 2, "both inputs need at least 2 dimensions");
  if (op.option(BatchMatMulOptions::adj_x)) linear.input = TransposeMatrices(op, linear.input);
  linear.columns_last = !op.option(BatchMatMulOptions::adj_y);
  const Shape left = linear.input->shape, right = linear.weights->shape;
  if (left.rank() < 2) return {};  // too large to transpose, which the planner reports
  const int column_axis = right.rank() - (linear.columns_last ? 1 : 2);
  const int depth = right[2 * right.rank() - 3 - column_axis], columns = right[column_axis];
  TAILOR_REQUIRE(left.back() == depth, "rows of %d cannot be multiplied by columns of %d", left.back(), depth);

  Shape output;
  for (int axis = Most(left.rank(), right.rank()) - 3; axis >= 0; --axis) {
    const int a = StackLength(left, axis), b = StackLength(right, axis);
    TAILOR_REQUIRE(a == b || a == 1 || b == 1, "the leading dimensions do not broadcast");
    output.Append(a == 1 ? b : a);
  }
  const int64_t matrices = output.size();
  output.Append(left[left.rank() - 2]);
  output.Append(columns);
  const bool gives_sums = sums && op.declared_output(0).type == DataType::kInt32;
  linear.output = op.Output(0, output, gives_sums ? DataType::kInt32 : linear.input->type);
  TAILOR_TRY(CheckOperands(op, linear, column_axis, 0));
  if (!linear.output->bytes) return {};
  if (depth == 0) {
    op.Emit("fill", {}, {linear.output}, [zeros = linear.output](Environment&) {
      std::memset(zeros->data, SizeOf(zeros->type) == 1 ? zeros->zero_point() : 0, zeros->bytes);
      return Status();
    });
    return {};
  }
  TAILOR_REQUIRE(matrices <= (1 << 26), "it has more than the limit of 2^26 matrices");
  if (right.Product(0, right.rank() - 2) == 1) {
    linear.weights = op.program.NewView(linear.weights, {right[right.rank() - 2], right.back()});
  } else {
    TAILOR_TRY(op.program.memory.Add(matrices * sizeof(Linear::Pair)));
    linear.pairs = PairMatrices(left, right, output);
  }
  SplitWideWeights(op.program, linear);
  op.Emit((gives_sums ? sums : convolution)(linear));
  return {};
}

}  // namespace tailor::ops
