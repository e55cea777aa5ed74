// SEGMENT_SUM and the UNSORTED_SEGMENT_ ops: each row of the data is combined into the output row that its id names.
#include <algorithm>
#include <limits>

#include "tensorflow_lite/ops/common/checks.h"
#include "tensorflow_lite/ops/common/shapes.h"

namespace tailor::ops {
namespace {

// Wrapping is T as its sums and products are computed.
template <class T, class Wrapping>
Status Combine(OpCode code, const Value& data, const Value& ids, const Value& output) {
  const T identity = code == OpCode::UNSORTED_SEGMENT_MAX   ? std::numeric_limits<T>::lowest()
                     : code == OpCode::UNSORTED_SEGMENT_MIN ? std::numeric_limits<T>::max()
                                                            : code == OpCode::UNSORTED_SEGMENT_PROD;
  std::fill_n(output.as<T>(), output.size(), identity);
  const int64_t width = output.shape.Product(1, output.rank());
  for (int64_t row = 0, rows = ids.size(); row < rows; ++row) {
    const int32_t id = ids.as<int32_t>()[row];
    if (id < 0) continue;
    TAILOR_REQUIRE(id < output.shape[0], "segment %d is out of range for %d segments", id, output.shape[0]);
    const T* in = data.as<T>() + row * width;
    T* out = output.as<T>() + id * width;
    const auto apply = [&](auto combine) { std::transform(out, out + width, in, out, combine); };
    if (code == OpCode::UNSORTED_SEGMENT_MAX) {
      apply([](T a, T b) { return std::max(a, b); });
    } else if (code == OpCode::UNSORTED_SEGMENT_MIN) {
      apply([](T a, T b) { return std::min(a, b); });
    } else if (code == OpCode::UNSORTED_SEGMENT_PROD) {
      apply([](Wrapping a, Wrapping b) { return static_cast<T>(a * b); });
    } else {
      apply([](Wrapping a, Wrapping b) { return static_cast<T>(a + b); });
    }
  }
  return {};
}

Status Combine(OpCode code, const Value& data, const Value& ids, const Value& output) {
  return (data.type == DataType::kFloat32 ? Combine<float, float> : Combine<int32_t, uint32_t>)(code, data, ids,
                                                                                                output);
}

Status ExpectIds(const Value& data, const Value& ids) {
  TAILOR_TRY(ExpectType(ids, DataType::kInt32, "the segment ids"));
  TAILOR_REQUIRE(ids.rank() <= data.rank() && std::equal(ids.shape.begin(), ids.shape.end(), data.shape.begin()),
                 "the segment ids' shape must be the start of the data's");
  return {};
}

Shape ResultShape(const Value& data, const Value& ids, int64_t segments) {
  Shape shape = {segments};
  AppendAxes(shape, data.shape, ids.rank(), data.rank());
  return shape;
}

Status SortedResultShape(const Value& data, const Value& ids, Shape& shape) {
  const int32_t *first = ids.as<int32_t>(), *last = first + ids.size();
  TAILOR_REQUIRE(first == last || (*first >= 0 && std::is_sorted(first, last)),
                 "the segment ids must be sorted and not negative");
  shape = ResultShape(data, ids, first == last ? 0 : int64_t{last[-1]} + 1);
  return {};
}

}  // namespace

Status LowerSegmentSum(Lowering& op) {
  TAILOR_TRY(op.Expect(2, 1));
  Value *data = op.input(0), *ids = op.input(1);
  TAILOR_TRY(ExpectRank(*ids, 1, "the segment ids"));
  TAILOR_TRY(ExpectIds(*data, *ids));
  Shape shape;
  const bool is_fixed = ids->constant != nullptr;
  if (is_fixed) {
    TAILOR_TRY(ids->Load());
    TAILOR_TRY(SortedResultShape(*data, *ids, shape));
  }
  Value* output = is_fixed ? op.Output(0, shape, data->type) : op.DynamicOutput(0, data->type);
  op.Emit("segments", {data, ids}, {output}, [=](Environment&) -> Status {
    if (Shape found; !is_fixed) {
      TAILOR_TRY(SortedResultShape(*data, *ids, found));
      TAILOR_TRY(output->Resize(found));
    }
    return Combine(OpCode::SEGMENT_SUM, *data, *ids, *output);
  });
  return {};
}

Status LowerUnsortedSegments(Lowering& op) {
  std::vector<int64_t> segments;
  TAILOR_TRY(op.Expect(3, 1));
  TAILOR_TRY(KnownList(op, 2, 1, "the number of segments", segments));
  TAILOR_REQUIRE(segments[0] >= 0, "the number of segments must not be negative");
  Value *data = op.input(0), *ids = op.input(1);
  TAILOR_TRY(ExpectIds(*data, *ids));
  Value* output = op.Output(0, ResultShape(*data, *ids, segments[0]), data->type);
  op.Emit("segments", {data, ids}, {output},
          [=, code = op.node.op](Environment&) { return Combine(code, *data, *ids, *output); });
  return {};
}

}  // namespace tailor::ops
