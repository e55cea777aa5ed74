#include "tensorflow/c/eager/c_api.h"
#include "tensorflow_lite/graph/c/named_op.h"

using namespace tailor;
using namespace tailor::graph;
using namespace tailor::graph::c;

struct TFE_ContextOptions : Settings {};

struct TFE_Context {
  std::mutex mutex;
  Context context;
  Library library;
};

struct TFE_TensorHandle {
  Ref value;
};

struct TFE_Op : NamedOp {
  TFE_Context* owner;
};

namespace {

bool Exists(const TFE_TensorHandle* handle, TF_Status* status) {
  return Report(handle ? Status() : Error("the handle is null"), status);
}

}  // namespace

TFE_ContextOptions* TFE_NewContextOptions() { return new TFE_ContextOptions; }
void TFE_DeleteContextOptions(TFE_ContextOptions* options) { delete options; }
void TailorContextOptionsSetThreads(TFE_ContextOptions* options, int threads) { options->threads = threads; }
void TailorContextOptionsSetRewrites(TFE_ContextOptions* options, unsigned char enable) { options->rewrite = enable; }

TFE_Context* TFE_NewContext(const TFE_ContextOptions* options, TF_Status* status) {
  auto* made = new TFE_Context;
  if (options) made->context.settings = *options;
  Report({}, status);
  return made;
}

void TFE_DeleteContext(TFE_Context* context) { delete context; }
TF_DeviceList* TFE_ContextListDevices(TFE_Context*, TF_Status* status) {
  return TF_SessionListDevices(nullptr, status);
}

size_t TailorContextCachedPlans(TFE_Context* context) {
  const std::lock_guard lock(context->mutex);
  return context->context.cached_plans();
}

void TFE_ContextClearCaches(TFE_Context* context) {
  const std::lock_guard lock(context->mutex);
  context->context.ForgetPlans();
}

void TFE_ContextAddFunction(TFE_Context* context, TF_Function* function, TF_Status* status) {
  const std::lock_guard lock(context->mutex);
  Report(AddFunction(function, context->library), status);
}

void TFE_ContextRemoveFunction(TFE_Context* context, const char* name, TF_Status* status) {
  const std::lock_guard lock(context->mutex);
  Report(context->library.erase(name) ? Status() : Error("there is no function '%s'", name), status);
}

unsigned char TFE_ContextHasFunction(TFE_Context* context, const char* name) {
  const std::lock_guard lock(context->mutex);
  return context->library.contains(name);
}

TFE_TensorHandle* TFE_NewTensorHandle(const TF_Tensor* tensor, TF_Status* status) {
  Ref value;
  return Report(FromC(tensor, value), status) ? new TFE_TensorHandle{value} : nullptr;
}

void TFE_DeleteTensorHandle(TFE_TensorHandle* handle) { delete handle; }
TF_DataType TFE_TensorHandleDataType(TFE_TensorHandle* handle) { return ToC(handle->value->tensor.type); }

int TFE_TensorHandleNumDims(TFE_TensorHandle* handle, TF_Status* status) {
  return Exists(handle, status) ? handle->value->tensor.shape.rank() : -1;
}

int64_t TFE_TensorHandleNumElements(TFE_TensorHandle* handle, TF_Status* status) {
  return Exists(handle, status) ? handle->value->tensor.shape.size() : -1;
}

int64_t TFE_TensorHandleDim(TFE_TensorHandle* handle, int index, TF_Status* status) {
  const int rank = TFE_TensorHandleNumDims(handle, status);
  if (index >= 0 && index < rank) return handle->value->tensor.shape[index];
  if (handle) Report(Error("a tensor of rank %d has no dimension %d", rank, index), status);
  return -1;
}

const char* TFE_TensorHandleDeviceName(TFE_TensorHandle* handle, TF_Status* status) {
  return Exists(handle, status) ? kDevice : nullptr;
}

TF_Tensor* TFE_TensorHandleResolve(TFE_TensorHandle* handle, TF_Status* status) {
  TF_Tensor* tensor = nullptr;
  if (Exists(handle, status)) Report(ToC(*handle->value, tensor), status);
  return tensor;
}

TFE_Op* TFE_NewOp(TFE_Context* context, const char* name, TF_Status* status) {
  const std::lock_guard lock(context->mutex);
  return Report(CheckType(name, context->library), status) ? new TFE_Op{{name}, context} : nullptr;
}

void TFE_DeleteOp(TFE_Op* op) { delete op; }
void TFE_OpSetDevice(TFE_Op*, const char* device, TF_Status* status) {
  Report(CheckDevice(device ? device : ""), status);
}

void TFE_OpAddInput(TFE_Op* op, TFE_TensorHandle* input, TF_Status* status) {
  if (Exists(input, status)) op->inputs.push_back(input->value);
}

void TFE_OpAddInputList(TFE_Op* op, TFE_TensorHandle** inputs, int count, TF_Status* status) {
  Report({}, status);
  for (int i = 0; i < count && status->code == TF_OK; ++i) TFE_OpAddInput(op, inputs[i], status);
}

void TFE_OpSetAttrString(TFE_Op* op, const char* name, const void* value, size_t length) {
  op->SetText(name, value, length);
}
void TFE_OpSetAttrInt(TFE_Op* op, const char* name, int64_t value) { op->Set({name, value}); }
void TFE_OpSetAttrIntList(TFE_Op* op, const char* name, const int64_t* values, int count) {
  op->SetIntegers(name, values, count);
}
void TFE_OpSetAttrFloat(TFE_Op* op, const char* name, float value) { op->Set({name, value}); }
void TFE_OpSetAttrFloatList(TFE_Op* op, const char* name, const float* values, int count) {
  op->SetReals(name, values, count);
}
void TFE_OpSetAttrBool(TFE_Op* op, const char* name, unsigned char value) { op->SetBool(name, value); }
void TFE_OpSetAttrType(TFE_Op* op, const char* name, TF_DataType value) { op->Set({name, NameOf(value)}); }

void TFE_Execute(TFE_Op* op, TFE_TensorHandle** results, int* num_results, TF_Status* status) {
  Refs outputs;
  const std::lock_guard lock(op->owner->mutex);
  Status result = Apply(op->owner->context, op->owner->library, *op, outputs);
  op->inputs.clear();
  if (result.ok() && static_cast<int>(outputs.size()) > *num_results) {
    result = Error("it has %zu outputs, but there is room for %d", outputs.size(), *num_results);
  }
  if (!Report(std::move(result).Within(op->type), status)) return;
  *num_results = static_cast<int>(outputs.size());
  for (size_t i = 0; i < outputs.size(); ++i) results[i] = new TFE_TensorHandle{std::move(outputs[i])};
}
