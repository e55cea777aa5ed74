#include "tensorflow_lite/c/endpoint.h"

#include <cstring>

#include "tensorflow_lite/c/arrays.h"
#include "tensorflow_lite/c/custom_ops.h"

namespace tailor::c {
namespace {

TfLiteQuantization NewQuantization(const Quantization& quantization) {
  const size_t count = quantization.scales.size();
  if (!count) return {};
  return {kTfLiteAffineQuantization,
          new TfLiteAffineQuantization{NewArray<TfLiteFloatArray>(quantization.scales.data(), count),
                                       NewArray<TfLiteIntArray>(quantization.zero_points.data(), count),
                                       quantization.dimension}};
}

}  // namespace

Endpoint::Endpoint(Interpreter& interpreter, int subgraph, const ErrorReporter& reporter)
    : reporter(reporter),
      environment_(interpreter.environment()),
      executor_(interpreter.executor(subgraph)),
      by_index_(executor_.subgraph().tensors.size()) {
  for (int index : executor_.subgraph().inputs) {
    tensor(index);
    by_index_[index]->is_input = true;
  }
  inputs = Tensors(executor_.subgraph().inputs);
  outputs = Tensors(executor_.subgraph().outputs);
}

Endpoint::~Endpoint() {
  for (const auto& handle : handles_) {
    const TfLiteTensor& tensor = handle->tensor;
    if (auto* affine = static_cast<TfLiteAffineQuantization*>(tensor.quantization.params)) {
      std::free(affine->scale);
      std::free(affine->zero_point);
      delete affine;
    }
    std::free(tensor.dims);
    std::free(const_cast<TfLiteIntArray*>(tensor.dims_signature));
  }
}

TfLiteTensor* Endpoint::tensor(int index) {
  if (!by_index_[index]) {
    const Tensor& declared = executor_.subgraph().tensors[index];
    const TfLiteTensor tensor{
        .type = PublicType(declared.type),
        .dims = NewArray<TfLiteIntArray>(declared.shape.begin(), 0, kMaxRank),
        .params = PublicQuantization(declared.quantization),
        .allocation = this,
        .name = declared.name.c_str(),
        .buffer_handle = -1,
        .is_variable = declared.is_variable,
        .quantization = NewQuantization(declared.quantization),
        .dims_signature = NewArray<TfLiteIntArray>(declared.signature.begin(), declared.signature.rank()),
    };
    by_index_[index] = handles_.emplace_back(new Handle{tensor, index, false}).get();
    Refresh(*by_index_[index]);
  }
  return &by_index_[index]->tensor;
}

std::vector<TfLiteTensor*> Endpoint::Tensors(const std::vector<int>& indices) {
  std::vector<TfLiteTensor*> tensors(indices.size());
  for (size_t i = 0; i < indices.size(); ++i) tensors[i] = tensor(indices[i]);
  return tensors;
}

void Endpoint::Refresh(Handle& handle) {
  const Value* value = nullptr;
  if (executor_.allocated() && !executor_.Read(handle.index, value).ok()) value = nullptr;
  handle.value = value;
  values_last_ = false;
  const Shape& shape = value ? value->shape : executor_.shape(handle.index);
  TfLiteTensor& tensor = handle.tensor;
  tensor.dims->size = shape.rank();
  std::copy(shape.begin(), shape.end(), tensor.dims->data);
  tensor.data.data = value ? value->data : nullptr;
  tensor.allocation_type = value && const_cast<Value*>(value)->root()->constant ? kTfLiteMmapRo : kTfLiteArenaRw;
  tensor.bytes = value ? value->bytes : BytesOf(executor_.subgraph().tensors[handle.index].type, shape);
}

TfLiteStatus Endpoint::RefreshAndReport(const Status& status) {
  for (const auto& handle : handles_) Refresh(*handle);
  return reporter.Report(status);
}

TfLiteStatus Endpoint::Resize(int index, const int* dims, int rank) {
  if (rank < 0 || (rank && !dims)) return reporter.Report(Error("a shape needs its dimensions"));
  Shape shape;
  for (int axis = 0; axis < rank; ++axis) shape.Append(dims[axis]);
  const bool was_allocated = executor_.allocated();
  const Status status = executor_.Resize(index, shape);
  if (was_allocated != executor_.allocated()) return RefreshAndReport(status);
  Refresh(*by_index_[index]);
  return reporter.Report(status);
}

TfLiteStatus Endpoint::Allocate() { return RefreshAndReport(executor_.Allocate()); }

TfLiteStatus Endpoint::Invoke() {
  environment_.cancelled.store(false, std::memory_order_relaxed);
  const Status status = executor_.Invoke();
  if (!status.ok() || !values_last_) [[unlikely]] {
    const TfLiteStatus reported = RefreshAndReport(status);
    values_last_ = status.ok() && executor_.has_static_shapes();
    return reported;
  }
  for (const auto& handle : handles_) {
    if (!handle->value) continue;
    handle->tensor.data.data = handle->value->data;
    handle->tensor.bytes = handle->value->bytes;
  }
  return kTfLiteOk;
}

TfLiteStatus Endpoint::WriteString(const TfLiteTensor& tensor, const void* data, size_t size) {
  return RefreshAndReport([&]() -> Status {
    const Handle& handle = reinterpret_cast<const Handle&>(tensor);
    TAILOR_REQUIRE(handle.is_input, "the string tensor %s is not an input", tensor.name);
    Value* value;
    TAILOR_TRY(executor_.Write(handle.index, value));
    TAILOR_TRY(value->Resize(Shape(value->shape), size));
    if (size) std::memmove(value->data, data, size);
    return {};
  }());
}

}  // namespace tailor::c
