// NON_MAX_SUPPRESSION_V4, and V5, which adds soft suppression and the scores.
#include "tensorflow_lite/kernels/ranking/suppress.h"
#include "tensorflow_lite/ops/common/checks.h"
#include "tensorflow_lite/ops/common/shapes.h"

namespace tailor::ops {
namespace {

// Either pair of opposite corners may be given.
struct Corners final : kernels::BoxSource {
  explicit Corners(const Value& boxes) : boxes(boxes.as<kernels::Box>()) {}

  kernels::Box At(int index) const override {
    kernels::Box box = boxes[index];
    if (box.top > box.bottom) std::swap(box.top, box.bottom);
    if (box.left > box.right) std::swap(box.left, box.right);
    return box;
  }

  const kernels::Box* boxes;
};

}  // namespace

Status LowerNonMaxSuppression(Lowering& op) {
  const bool soft = op.node.op == OpCode::NON_MAX_SUPPRESSION_V5;
  TAILOR_TRY(op.Expect(5 + soft, 2 + soft));
  std::vector<int64_t> limit;
  TAILOR_TRY(KnownList(op, 2, 1, "the most boxes to keep", limit));
  TAILOR_REQUIRE(limit[0] >= 0, "the most boxes to keep must not be negative");
  Value *boxes = op.input(0), *scores = op.input(1);
  TAILOR_TRY(ExpectType(*scores, DataType::kFloat32, "the scores"));
  TAILOR_REQUIRE(scores->rank() == 1 && boxes->shape == Shape({scores->size(), 4}),
                 "there must be four coordinates and one score for each box");
  std::vector<Value*> inputs = {boxes, scores};
  for (int position = 3; position < op.num_inputs(); ++position) {
    inputs.push_back(op.input(position));
    TAILOR_REQUIRE(inputs.back()->type == DataType::kFloat32 && inputs.back()->size() == 1,
                   "input %d must be one float32", position);
  }
  std::vector<Value*> outputs = {op.Output(0, {limit[0]}, DataType::kInt32)};
  if (soft) outputs.push_back(op.Output(1, {limit[0]}, DataType::kFloat32));
  outputs.push_back(op.Output(1 + soft, {}, DataType::kInt32));
  TAILOR_TRY(op.environment.ReserveScratch(kernels::SuppressScratchBytes(scores->size())));

  op.Emit("non-max suppression", inputs, outputs, [=](Environment& environment) -> Status {
    const float overlap = *inputs[2]->as<float>(), sigma = soft ? *inputs[4]->as<float>() : 0;
    TAILOR_REQUIRE(overlap >= 0 && overlap <= 1, "the overlap threshold %g is not between 0 and 1", overlap);
    TAILOR_REQUIRE(sigma >= 0, "sigma is %g, but cannot be negative", sigma);
    const kernels::Suppression rule = {outputs[0]->shape[0], *inputs[3]->as<float>(), overlap,
                                       sigma ? 0.5f / sigma : 0};
    const auto kept = Suppress(Corners(*boxes), {scores->as<float>(), scores->bytes / 4}, rule, environment.scratch(0));
    for (size_t i = 0; i < rule.limit; ++i) {
      outputs[0]->as<int32_t>()[i] = i < kept.size() ? kept[i].index : 0;
      if (soft) outputs[1]->as<float>()[i] = i < kept.size() ? kept[i].score : 0;
    }
    *outputs.back()->as<int32_t>() = static_cast<int32_t>(kept.size());
    return {};
  });
  return {};
}

}  // namespace tailor::ops
