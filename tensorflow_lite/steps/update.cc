#include "tensorflow_lite/steps/update.h"

#include "tensorflow_lite/core/arithmetic.h"
#include "tensorflow_lite/steps/copy.h"
#include "tensorflow_lite/steps/indices.h"

namespace tailor {
namespace {

class UpdateStep final : public Step {
 public:
  UpdateStep(Value* whole, Value* update, Value* starts, Value* output, Overhang overhang)
      : Step(kUpdate, {whole, update, starts}, {output}),
        overhang_(overhang),
        box_(Piece::Box(update->shape, update->shape, whole->shape)),
        mover_(box_, SizeOf(whole->type)),
        shape_(whole->shape),
        moving_axes_(starts->size()) {
    reusable_inputs = 1;
  }

  Status Run(Environment&) override {
    int64_t offset = 0;
    for (int axis = 0; axis < moving_axes_; ++axis) {
      const int64_t given = IndexAt(*inputs[2], axis),
                    start = Most(0, Least(given, shape_[axis] - box_.axes[axis].count));
      if (start != given && overhang_ == Overhang::kRefuse) return IndexOutOfRange(given, shape_[axis]);
      offset += start * box_.axes[axis].to;
    }
    Value& output = *outputs[0];
    if (output.data != inputs[0]->data) std::memcpy(output.data, inputs[0]->data, output.bytes);
    mover_(inputs[1]->data, output.data + offset * SizeOf(output.type));
    return {};
  }

 private:
  const Overhang overhang_;
  const Piece box_;
  const Mover mover_;
  const Shape shape_;
  const int moving_axes_;
};

}  // namespace

std::unique_ptr<Step> NewUpdateStep(Value* whole, Value* update, Value* starts, Value* output, Overhang overhang) {
  return std::make_unique<UpdateStep>(whole, update, starts, output, overhang);
}

}  // namespace tailor
