#include <cstring>

#include "tensorflow/lite/c/c_api.h"
#include "tensorflow_lite/c/endpoint.h"

namespace {

// Null for the tensors that custom ops see.
tailor::c::Endpoint* OwnerOf(const TfLiteTensor* tensor) {
  return static_cast<tailor::c::Endpoint*>(const_cast<void*>(tensor->allocation));
}

// Apart from the copies, which are much of a tiny model's time.
[[gnu::noinline]] TfLiteStatus Refuse(const TfLiteTensor* tensor, size_t size) {
  const char* name = tensor->name;
  const tailor::Status error =
      !tensor->data.data ? tailor::Error("Tensor data is null for %s: allocate tensors first", name)
      : size != tensor->bytes
          ? tailor::Error("tensor %s needs a buffer of %zu bytes, not %zu", name, tensor->bytes, size)
          : tailor::Error("the buffer is null, or tensor %s is a constant", name);
  return (OwnerOf(tensor) ? OwnerOf(tensor)->reporter : tailor::c::ErrorReporter()).Report(error);
}

TfLiteStatus Copy(const TfLiteTensor* tensor, void* target, const void* source, size_t size) {
  if (size != tensor->bytes || (size && !(target && source))) return Refuse(tensor, size);
  if (size) std::memmove(target, source, size);
  return kTfLiteOk;
}

}  // namespace

TfLiteType TfLiteTensorType(const TfLiteTensor* tensor) { return tensor ? tensor->type : kTfLiteNoType; }

int32_t TfLiteTensorNumDims(const TfLiteTensor* tensor) { return tensor ? tensor->dims->size : -1; }

int32_t TfLiteTensorDim(const TfLiteTensor* tensor, int32_t axis) {
  return axis >= 0 && axis < TfLiteTensorNumDims(tensor) ? tensor->dims->data[axis] : -1;
}

size_t TfLiteTensorByteSize(const TfLiteTensor* tensor) { return tensor ? tensor->bytes : 0; }

void* TfLiteTensorData(const TfLiteTensor* tensor) { return tensor ? tensor->data.data : nullptr; }

const char* TfLiteTensorName(const TfLiteTensor* tensor) { return tensor ? tensor->name : nullptr; }

TfLiteQuantizationParams TfLiteTensorQuantizationParams(const TfLiteTensor* tensor) {
  return tensor ? tensor->params : TfLiteQuantizationParams{};
}

TfLiteStatus TfLiteTensorCopyFromBuffer(TfLiteTensor* tensor, const void* data, size_t size) {
  if (!tensor) return kTfLiteError;
  if (tensor->type == kTfLiteString && OwnerOf(tensor) && data)
    return OwnerOf(tensor)->WriteString(*tensor, data, size);
  return Copy(tensor, tensor->allocation_type == kTfLiteMmapRo ? nullptr : tensor->data.data, data, size);
}

TfLiteStatus TfLiteTensorCopyToBuffer(const TfLiteTensor* tensor, void* data, size_t size) {
  return tensor ? Copy(tensor, data, tensor->data.data, size) : kTfLiteError;
}
