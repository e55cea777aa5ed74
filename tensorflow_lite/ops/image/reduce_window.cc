// REDUCE_WINDOW: pooling in any rank, with dilation and without padding.
#include <cstring>
#include <type_traits>

#include "tensorflow_lite/core/arithmetic.h"
#include "tensorflow_lite/ops/common/checks.h"
#include "tensorflow_lite/ops/common/shapes.h"

namespace tailor::ops {
namespace {

// The file format's ReduceWindowFunction.
enum Function { kAdd = 1, kMul, kMinimum, kMaximum, kAll, kAny };

// Combines every `stride`-th element of `source` into a row of results.
using Accumulate = void (*)(int function, const std::byte* source, int64_t stride, std::byte* results, int64_t count);

template <class T>
void AccumulateRow(int function, const std::byte* source, int64_t stride, std::byte* results, int64_t count) {
  using Wrapping = std::conditional_t<std::is_integral_v<T>, uint64_t, T>;
  for (int64_t i = 0; i < count; ++i) {
    T& a = reinterpret_cast<T*>(results)[i];
    const T b = reinterpret_cast<const T*>(source)[i * stride];
    switch (function) {
      case kAdd:
        a = static_cast<T>(static_cast<Wrapping>(a) + static_cast<Wrapping>(b));
        break;
      case kMul:
        a = static_cast<T>(static_cast<Wrapping>(a) * static_cast<Wrapping>(b));
        break;
      case kMinimum:
        a = a <= b ? a : b;
        break;
      case kMaximum:
        a = a >= b ? a : b;
        break;
      default:
        a = function == kAll ? a && b : a || b;
    }
  }
}

Accumulate AccumulatorFor(DataType type) {
  switch (type) {
    case DataType::kFloat32:
      return AccumulateRow<float>;
    case DataType::kFloat64:
      return AccumulateRow<double>;
    case DataType::kInt64:
      return AccumulateRow<int64_t>;
    case DataType::kInt32:
      return AccumulateRow<int32_t>;
    case DataType::kInt16:
      return AccumulateRow<int16_t>;
    case DataType::kInt8:
      return AccumulateRow<int8_t>;
    default:
      return AccumulateRow<uint8_t>;
  }
}

// The offset of the index-th point, in row-major order, of a grid with these steps along its first `rank` axes.
int64_t OffsetOf(int64_t index, const Shape& grid, const std::vector<int64_t>& steps, int rank) {
  int64_t offset = 0;
  for (int axis = rank - 1; axis >= 0; index /= grid[axis--]) offset += index % grid[axis] * steps[axis];
  return offset;
}

}  // namespace

Status LowerReduceWindow(Lowering& op) {
  TAILOR_TRY(op.Expect(5, 1));
  const int rank = op.input(0)->rank();
  TAILOR_REQUIRE(rank > 0, "the input must have at least one dimension");
  std::vector<int64_t> sizes, strides, dilations;
  TAILOR_TRY(KnownList(op, 2, rank, "the window's shape", sizes));
  TAILOR_TRY(KnownList(op, 3, rank, "the list of strides", strides));
  TAILOR_TRY(KnownList(op, 4, rank, "the list of dilations", dilations));
  Value *input = op.input(0), *initial = op.input(1);

  TAILOR_TRY(ExpectType(*initial, input->type, "the initial value"));
  TAILOR_REQUIRE(initial->size() == 1, "the initial value must be one number");
  int function = op.option(ReduceWindowOptions::reduce_function);
  TAILOR_REQUIRE(function >= kAdd && function <= kAny, "reduce function %d is unknown", function);
  if (input->type == DataType::kBool && function == kAdd) function = kAny;

  Shape shape, window;
  for (int axis = 0; axis < rank; ++axis) {
    const auto narrow = [axis](const std::vector<int64_t>& all) { return int(Least(Most(all[axis], 0), INT32_MAX)); };
    WindowAxis taps = {narrow(sizes), narrow(strides), narrow(dilations)};
    int length;
    TAILOR_TRY(ResolveWindow(1, input->shape[axis], taps, length));
    shape.Append(length);
    window.Append(taps.size);
    const int64_t step = input->shape.Product(axis + 1, rank);
    strides[axis] = SaturatingProduct(taps.stride, step);
    dilations[axis] = SaturatingProduct(taps.dilation, step);
  }
  Value* output = op.Output(0, shape, input->type);
  op.Emit("reduce window", {input, initial}, {output}, [=](Environment&) -> Status {
    const size_t element = SizeOf(input->type);
    const Accumulate accumulate = AccumulatorFor(input->type);
    for (size_t at = 0; at < output->bytes; at += element) std::memcpy(output->data + at, initial->data, element);
    for (int64_t row = 0, rows = shape.Product(0, rank - 1); row < rows; ++row) {
      const int64_t corner = OffsetOf(row, shape, strides, rank - 1);
      for (int64_t tap = 0, taps = window.size(); tap < taps; ++tap) {
        accumulate(function, input->data + (corner + OffsetOf(tap, window, dilations, rank)) * element, strides.back(),
                   output->data + row * shape.back() * element, shape.back());
      }
    }
    return {};
  });
  return {};
}

}  // namespace tailor::ops
