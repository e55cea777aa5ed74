#include "tensorflow_lite/c/registration.h"

#include <cstdarg>
#include <cstdio>

#include "tensorflow_lite/c/arrays.h"

namespace tailor::c {
namespace {

// Only the four functions are copied: programs leave the other fields unset, and older ones lack some.
struct Registered {
  decltype(TfLiteRegistration::init) init;
  decltype(TfLiteRegistration::free) free;
  decltype(TfLiteRegistration::prepare) prepare, invoke;
  int min_version, max_version;
};

// A context whose tensors are one node's inputs and outputs.
class Instance {
 public:
  explicit Instance(TailorNode& node) : node_(node), op_(*static_cast<Registered*>(node.user_data)) {
    const int count = node.num_inputs + node.num_outputs;
    tensors_.resize(count);
    std::vector<int> positions(count);
    for (int i = 0; i < count; ++i) {
      const TailorTensor& source = Source(i);
      positions[i] = source.type == kTfLiteNoType ? kTfLiteOptionalTensor : i;
      tensors_[i] = {.type = source.type,
                     .dims = NewArray<TfLiteIntArray>(source.dims, source.rank),
                     .params = source.quantization,
                     .allocation_type = source.data ? kTfLiteMmapRo : kTfLiteArenaRw,
                     .name = ""};
    }
    context_ = {.tensors_size = tensors_.size(),
                .GetExecutionPlan = Unsupported,
                .tensors = tensors_.data(),
                .impl_ = this,
                .ResizeTensor = ResizeTensor,
                .ReportError = ReportError,
                .AddTensors = Unsupported,
                .GetNodeAndRegistration = Unsupported,
                .recommended_num_threads = 1};
    view_ = {.inputs = NewArray<TfLiteIntArray>(positions.data(), node.num_inputs),
             .outputs = NewArray<TfLiteIntArray>(positions.data() + node.num_inputs, node.num_outputs),
             .intermediates = NewArray<TfLiteIntArray>(positions.data(), 0),
             .temporaries = NewArray<TfLiteIntArray>(positions.data(), 0),
             .custom_initial_data = node.options,
             .custom_initial_data_size = static_cast<int>(node.options_size)};
    if (op_.init) view_.user_data = op_.init(&context_, static_cast<const char*>(node.options), node.options_size);
  }

  ~Instance() {
    if (op_.free) op_.free(&context_, view_.user_data);
    for (TfLiteIntArray* array : {view_.inputs, view_.outputs, view_.intermediates, view_.temporaries})
      std::free(array);
    for (TfLiteTensor& tensor : tensors_) std::free(tensor.dims);
  }

  TfLiteStatus Prepare() {
    if (node_.op_version < op_.min_version || node_.op_version > op_.max_version) {
      return Fail(&context_, "the op was not registered for this version");
    }
    const TfLiteStatus status = Call(op_.prepare);
    prepared_ = true;
    return status;
  }

  TfLiteStatus Invoke() { return Call(op_.invoke); }

 private:
  const TailorTensor& Source(int i) const {
    return i < node_.num_inputs ? *node_.inputs[i] : *node_.outputs[i - node_.num_inputs];
  }

  TfLiteStatus Call(decltype(Registered::invoke) function) {
    for (size_t i = 0; i < tensors_.size(); ++i) {
      tensors_[i].data.data = Source(i).data;
      tensors_[i].bytes = Source(i).bytes;
    }
    return function ? function(&context_, &view_) : kTfLiteOk;
  }

  TAILOR_PRINTF(2) static void ReportError(TfLiteContext* context, const char* format, ...) {
    TailorNode& node = static_cast<Instance*>(context->impl_)->node_;
    va_list arguments;
    va_start(arguments, format);
    std::vsnprintf(node.error, sizeof(node.error), format, arguments);
    va_end(arguments);
  }

  static TfLiteStatus Fail(TfLiteContext* context, const char* message) {
    ReportError(context, "%s", message);
    return kTfLiteError;
  }

  template <class... Arguments>
  static TfLiteStatus Unsupported(TfLiteContext* context, Arguments...) {
    return Fail(context, "a custom op can reach only its own inputs and outputs");
  }

  static TfLiteStatus ResizeTensor(TfLiteContext* context, TfLiteTensor* tensor, TfLiteIntArray* shape) {
    Instance& self = *static_cast<Instance*>(context->impl_);
    const ptrdiff_t position = tensor - context->tensors - self.node_.num_inputs;
    if (self.prepared_ || position < 0 || position >= self.node_.num_outputs) {
      if (shape != tensor->dims) std::free(shape);
      return Fail(context, "a custom op can resize only its outputs, and only in its prepare function");
    }
    TailorTensor& output = *self.node_.outputs[position];
    output.rank = shape->size;
    std::copy_n(shape->data, std::clamp(shape->size, 0, TAILOR_MAX_RANK), output.dims);
    if (shape != tensor->dims) std::free(tensor->dims);
    tensor->dims = shape;
    return kTfLiteOk;
  }

  TailorNode& node_;
  const Registered op_;
  std::vector<TfLiteTensor> tensors_;
  TfLiteContext context_;
  TfLiteNode view_;
  bool prepared_ = false;
};

}  // namespace

void AddRegistration(CustomOps& ops, const char* name, const TfLiteRegistration* registration, int min_version,
                     int max_version) {
  if (!registration || !registration->invoke) {
    ops.Add(nullptr);
    return;
  }
  auto registered = std::make_shared<Registered>(Registered{
      registration->init, registration->free, registration->prepare, registration->invoke, min_version, max_version});
  const TailorOp op{
      .version = TAILOR_OP_VERSION,
      .name = name,
      .user_data = registered.get(),
      .prepare = [](TailorNode* node) { return static_cast<Instance*>(node->state = new Instance(*node))->Prepare(); },
      .invoke = [](TailorNode* node) { return static_cast<Instance*>(node->state)->Invoke(); },
      .release = [](TailorNode* node) { delete static_cast<Instance*>(node->state); },
  };
  ops.Add(&op, registered);
}

}  // namespace tailor::c
