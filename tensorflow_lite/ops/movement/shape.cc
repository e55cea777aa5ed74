// Ops whose result is known while planning, so that the arithmetic on it folds away.
#include <cmath>

#include "tensorflow_lite/core/arithmetic.h"
#include "tensorflow_lite/ops/common/checks.h"
#include "tensorflow_lite/ops/common/shapes.h"

namespace tailor::ops {
namespace {

// A constant of the declared type, which is int32 or int64.
Status BindIntegers(Lowering& op, const Shape& shape, const int32_t* integers) {
  if (op.declared_output(0).type == DataType::kInt64) {
    const std::vector<int64_t> wide(integers, integers + shape.size());
    op.Bind(0, op.program.NewConstant(DataType::kInt64, shape, wide.data()));
  } else {
    op.Bind(0, op.program.NewConstant(DataType::kInt32, shape, integers));
  }
  return {};
}

template <class T>
Status LowerRangeOf(Lowering& op) {
  const T start = *op.input(0)->as<T>(), limit = *op.input(1)->as<T>(), delta = *op.input(2)->as<T>();
  TAILOR_REQUIRE(delta > 0 ? start <= limit : delta < 0 && start >= limit, "steps of %g do not lead from %g to %g",
                 static_cast<double>(delta), static_cast<double>(start), static_cast<double>(limit));
  uint64_t count = UINT32_MAX;
  if constexpr (std::is_integral_v<T>) {
    const uint64_t first = start, last = limit, stride = delta > 0 ? delta : -static_cast<uint64_t>(delta);
    const uint64_t span = delta > 0 ? last - first : first - last;
    if (span / stride < count) count = span / stride + (span % stride != 0);
  } else if (const float steps = std::ceil(std::fabs((limit - start) / delta)); steps < 0x1p31f) {
    count = static_cast<uint64_t>(steps);
  }
  Value* output = op.Output(0, {static_cast<int64_t>(count)}, op.input(0)->type);
  op.Emit("range", {}, {output}, [=](Environment&) -> Status {
    T* values = output->as<T>();
    for (int64_t i = 0, size = output->size(); i < size; ++i) values[i] = i ? values[i - 1] + delta : start;
    return {};
  });
  return {};
}

}  // namespace

Status LowerShape(Lowering& op) {
  TAILOR_TRY(op.Expect(1, 1));
  const Shape& shape = op.input(0)->shape;
  return BindIntegers(op, {shape.rank()}, shape.begin());
}

Status LowerRank(Lowering& op) {
  TAILOR_TRY(op.Expect(1, 1));
  const int32_t rank = op.input(0)->rank();
  return BindIntegers(op, {}, &rank);
}

Status LowerBroadcastArgs(Lowering& op) {
  TAILOR_TRY(op.Expect(2, 1));
  Shape a, b, result;
  TAILOR_TRY(KnownShape(op, 0, a));
  TAILOR_TRY(KnownShape(op, 1, b));
  for (int from_end = Most(a.rank(), b.rank()); from_end > 0; --from_end) {
    const int32_t x = from_end <= a.rank() ? a[a.rank() - from_end] : 1;
    const int32_t y = from_end <= b.rank() ? b[b.rank() - from_end] : 1;
    TAILOR_REQUIRE(x == y || x == 1 || y == 1, "%s and %s do not broadcast", a.ToString().c_str(),
                   b.ToString().c_str());
    result.Append(x == 1 ? y : x);
  }
  return BindIntegers(op, {result.rank()}, result.begin());
}

Status LowerRange(Lowering& op) {
  TAILOR_TRY(op.Expect(3, 1));
  const DataType type = op.input(0)->type;
  for (int position = 0; position < 3; ++position) {
    TAILOR_TRY(ExpectType(*op.input(position), type, "like the start, each input"));
    TAILOR_REQUIRE(op.input(position)->size() == 1, "the start, limit and step must be scalars");
    TAILOR_TRY(op.Known(position));
  }
  if (type == DataType::kFloat32) return LowerRangeOf<float>(op);
  return type == DataType::kInt32 ? LowerRangeOf<int32_t>(op) : LowerRangeOf<int64_t>(op);
}

}  // namespace tailor::ops
