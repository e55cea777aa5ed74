#include "tensorflow_lite/c/custom_ops.h"

#include <algorithm>

#include "tensorflow_lite/plan/lowering.h"

namespace tailor::c {
namespace {

static_assert(TAILOR_MAX_RANK == kMaxRank);

TailorTensor Describe(DataType type, const Shape& shape, const Quantization& quantization) {
  TailorTensor tensor{.type = PublicType(type), .rank = shape.rank(), .quantization = PublicQuantization(quantization)};
  std::copy(shape.begin(), shape.end(), tensor.dims);
  return tensor;
}

class CustomStep final : public Step {
 public:
  explicit CustomStep(const TailorOp& op) : Step("custom", {}, {}), op_(op) { has_effects = true; }
  ~CustomStep() override {
    if (node_.inputs && op_.release) op_.release(&node_);
  }

  Status Lower(Lowering& lowering) {
    const int num_inputs = lowering.num_inputs(), count = num_inputs + lowering.num_outputs();
    tensors_.resize(count);
    pointers_.resize(count + 1);
    values_.resize(count);
    for (int i = 0; i < count; ++i) {
      pointers_[i] = &tensors_[i];
      if (i >= num_inputs) {
        const Tensor& declared = lowering.declared_output(i - num_inputs);
        TAILOR_REQUIRE(SizeOf(declared.type), "a custom op cannot write %s tensors", Name(declared.type));
        tensors_[i] = Describe(declared.type, declared.shape, declared.quantization);
      } else if (Value* input = lowering.input(i)) {
        inputs.push_back(values_[i] = input);
        tensors_[i] = Describe(input->type, input->shape, *input->quantization);
        tensors_[i].bytes = input->bytes;
        if (input->constant) {
          TAILOR_TRY(input->Load());
          tensors_[i].data = input->data;
        }
      }
    }
    node_ = {.inputs = pointers_.data(),
             .outputs = pointers_.data() + num_inputs,
             .num_inputs = num_inputs,
             .num_outputs = count - num_inputs,
             .options = lowering.node.custom_options.data(),
             .options_size = lowering.node.custom_options.size(),
             .op_version = lowering.node.version,
             .user_data = op_.user_data};
    TAILOR_TRY(Call(op_.prepare));
    for (int i = 0; i < node_.num_outputs; ++i) {
      const TailorTensor& output = *node_.outputs[i];
      TAILOR_REQUIRE(output.rank >= 0 && output.rank <= kMaxRank, "output %d was given rank %d", i, output.rank);
      Shape shape;
      for (int axis = 0; axis < output.rank; ++axis) shape.Append(output.dims[axis]);
      outputs.push_back(values_[num_inputs + i] = lowering.Output(i, shape, lowering.declared_output(i).type));
    }
    return {};
  }

  Status Run(Environment&) override {
    for (size_t i = 0; i < values_.size(); ++i) {
      if (!values_[i]) continue;
      tensors_[i].data = values_[i]->data;
      tensors_[i].bytes = values_[i]->bytes;
    }
    return Call(op_.invoke);
  }

 private:
  Status Call(TfLiteStatus (*function)(TailorNode*)) {
    node_.error[0] = '\0';
    if (function(&node_) == kTfLiteOk) return {};
    return Error("%.*s", static_cast<int>(sizeof(node_.error)), node_.error[0] ? node_.error : "the custom op failed");
  }

  const TailorOp op_;
  TailorNode node_{};
  // Inputs, then outputs. An absent input has no value.
  std::vector<TailorTensor> tensors_;
  std::vector<TailorTensor*> pointers_;
  std::vector<Value*> values_;
};

}  // namespace

TfLiteType PublicType(DataType type) {
  // The file format numbers from zero, and has float16 in another place.
  if (type == DataType::kFloat16) return kTfLiteFloat16;
  const bool same = type >= DataType::kInt32 && type <= DataType::kInt8;
  return static_cast<TfLiteType>(static_cast<int>(type) + !same);
}

TfLiteQuantizationParams PublicQuantization(const Quantization& quantization) {
  if (quantization.scales.size() != 1) return {};
  return {quantization.scales[0], quantization.zero_points[0]};
}

CustomOps::CustomOps()
    : TailorOpRegistry{TAILOR_OP_VERSION, [](TailorOpRegistry* self, const TailorOp* op) {
                         return static_cast<CustomOps*>(self)->Add(op);
                       }} {}

TfLiteStatus CustomOps::Add(const TailorOp* op, std::shared_ptr<void> owner) {
  if (op && (op->version < 1 || op->version > TAILOR_OP_VERSION)) {
    refusal_ = "a custom op was built for a version of tailor_op.h that this library does not know";
    return kTfLiteError;
  }
  if (!op || !op->name || !op->prepare || !op->invoke) {
    refusal_ = "a custom op lacks its name, its prepare function or its invoke function";
    return kTfLiteError;
  }
  auto named = std::find_if(ops_.begin(), ops_.end(), [&](const CustomOp& known) { return known.name == op->name; });
  CustomOp& entry = named == ops_.end() ? ops_.emplace_back() : *named;
  entry.name = op->name;
  entry.lower = [op = *op, owner](Lowering& lowering) -> Status {
    auto step = std::make_unique<CustomStep>(op);
    TAILOR_TRY(step->Lower(lowering));
    lowering.Emit(std::move(step));
    return {};
  };
  return kTfLiteOk;
}

Status CustomOps::CopyTo(Options& options) const {
  if (refusal_) return Error(StatusCode::kInvalidArgument, "%s", refusal_);
  options.custom_ops = ops_;
  return {};
}

}  // namespace tailor::c
