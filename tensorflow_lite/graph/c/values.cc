#include "tensorflow_lite/graph/c/values.h"

#include <algorithm>

#include "tensorflow_lite/core/arithmetic.h"

struct TF_Tensor {
  TF_DataType type;
  std::vector<int64_t> dims;
  void* data;
  size_t length;
  void (*deallocator)(void*, size_t, void*);
  void* deallocator_argument;
  tailor::Buffer storage;
};

namespace tailor::graph::c {
namespace {

using enum DataType;

constexpr std::pair<TF_DataType, DataType> kTypes[] = {
    {TF_FLOAT, kFloat32},         {TF_DOUBLE, kFloat64}, {TF_INT32, kInt32},       {TF_UINT8, kUInt8},
    {TF_INT16, kInt16},           {TF_INT8, kInt8},      {TF_STRING, kString},     {TF_COMPLEX64, kComplex64},
    {TF_INT64, kInt64},           {TF_BOOL, kBool},      {TF_BFLOAT16, kBFloat16}, {TF_UINT16, kUInt16},
    {TF_COMPLEX128, kComplex128}, {TF_HALF, kFloat16},   {TF_RESOURCE, kResource}, {TF_VARIANT, kVariant},
    {TF_UINT32, kUInt32},         {TF_UINT64, kUInt64}};

const DataType* Find(TF_DataType type) {
  const auto* found =
      std::find_if(std::begin(kTypes), std::end(kTypes), [&](auto& pair) { return pair.first == type; });
  return found == std::end(kTypes) ? nullptr : &found->second;
}

}  // namespace

bool Report(const Status& result, TF_Code code, TF_Status* status) {
  TF_SetStatus(status, result.ok() ? TF_OK : code, result.message());
  return result.ok();
}

bool Report(const Status& result, TF_Status* status) {
  const StatusCode code = result.code();
  return Report(result,
                code == StatusCode::kMissingOps    ? TF_NOT_FOUND
                : code == StatusCode::kOutOfMemory ? TF_RESOURCE_EXHAUSTED
                                                   : TF_INVALID_ARGUMENT,
                status);
}

Status CheckDevice(const std::string& device) {
  for (const char* name : {"CPU:0", "cpu:0", "CPU:*", "CPU", "cpu"}) {
    if (device.empty() || device.ends_with(name)) return {};
  }
  return Error("there is no device '%s'; the only one is %s", device.c_str(), kDevice);
}

TF_DataType ToC(DataType type) {
  const auto* found =
      std::find_if(std::begin(kTypes), std::end(kTypes), [&](auto& pair) { return pair.second == type; });
  return found == std::end(kTypes) ? TF_DataType() : found->first;
}

std::string NameOf(TF_DataType type) {
  return Find(type) ? Name(*Find(type)) : Format("TF_DataType %d", static_cast<int>(type));
}

Status FromC(const TF_Tensor* tensor, Ref& value) {
  TAILOR_REQUIRE(tensor, "a tensor is null");
  TAILOR_REQUIRE(TF_DataTypeSize(tensor->type), "tensors of %s cannot be passed in", NameOf(tensor->type).c_str());
  Shape shape;
  for (int64_t dimension : tensor->dims) shape.Append(dimension);
  TAILOR_REQUIRE(!shape.Defect(), "a tensor has %s", shape.Defect());
  const DataType type = *Find(tensor->type);
  std::shared_ptr<Symbol> made;
  TAILOR_TRY(MakeValue(type, shape, tensor->data, BytesOf(type, shape), made));
  value = std::move(made);
  return {};
}

Status ToC(const Symbol& value, TF_Tensor*& tensor) {
  const Tensor& source = value.tensor;
  TAILOR_REQUIRE(TF_DataTypeSize(ToC(source.type)) && !source.sparsity, "tensors of %s cannot be passed out",
                 Name(source.type));
  const std::vector<int64_t> dims(source.shape.begin(), source.shape.end());
  const size_t length = BytesOf(source.type, source.shape);
  const std::byte* data;
  TAILOR_TRY(source.constant->Load(data));
  tensor = TF_AllocateTensor(ToC(source.type), dims.data(), static_cast<int>(dims.size()), length);
  if (!tensor) return Error(StatusCode::kOutOfMemory, "there is no memory for a tensor of %zu bytes", length);
  std::memcpy(tensor->data, data, length);
  return {};
}

}  // namespace tailor::graph::c

using namespace tailor;
using namespace tailor::graph::c;

TF_Status* TF_NewStatus() { return new TF_Status; }
void TF_DeleteStatus(TF_Status* status) { delete status; }
TF_Code TF_GetCode(const TF_Status* status) { return status->code; }
const char* TF_Message(const TF_Status* status) { return status->message.c_str(); }

void TF_SetStatus(TF_Status* status, TF_Code code, const char* message) {
  status->code = code;
  status->message = code != TF_OK && message ? message : "";
}

size_t TF_DataTypeSize(TF_DataType type) { return Find(type) && type != TF_RESOURCE ? SizeOf(*Find(type)) : 0; }

TF_Tensor* TF_NewTensor(TF_DataType type, const int64_t* dims, int num_dims, void* data, size_t length,
                        void (*deallocator)(void*, size_t, void*), void* deallocator_argument) {
  auto* tensor = new TF_Tensor{type, {dims, dims + Most(num_dims, 0)}, data, length, deallocator, deallocator_argument};
  const bool has_shape = num_dims >= 0 && std::all_of(dims, dims + num_dims, [](int64_t size) { return size >= 0; });
  const uint64_t needed = SaturatingProduct(TF_TensorElementCount(tensor), TF_DataTypeSize(type));
  if (has_shape && needed <= length && (data || !needed)) return tensor;
  TF_DeleteTensor(tensor);
  return nullptr;
}

TF_Tensor* TF_AllocateTensor(TF_DataType type, const int64_t* dims, int num_dims, size_t length) {
  Buffer storage;
  if (length > static_cast<uint64_t>(MemoryLimit()) || !storage.Allocate(length).ok()) return nullptr;
  TF_Tensor* tensor = TF_NewTensor(type, dims, num_dims, storage.data(), length, nullptr, nullptr);
  if (tensor) tensor->storage = std::move(storage);
  return tensor;
}

void TF_DeleteTensor(TF_Tensor* tensor) {
  if (tensor && tensor->deallocator) tensor->deallocator(tensor->data, tensor->length, tensor->deallocator_argument);
  delete tensor;
}

TF_DataType TF_TensorType(const TF_Tensor* tensor) { return tensor->type; }
int TF_NumDims(const TF_Tensor* tensor) { return static_cast<int>(tensor->dims.size()); }
int64_t TF_Dim(const TF_Tensor* tensor, int index) {
  return index >= 0 && index < TF_NumDims(tensor) ? tensor->dims[index] : -1;
}
size_t TF_TensorByteSize(const TF_Tensor* tensor) { return tensor->length; }
void* TF_TensorData(const TF_Tensor* tensor) { return tensor->data; }

int64_t TF_TensorElementCount(const TF_Tensor* tensor) {
  int64_t count = 1;
  for (int64_t size : tensor->dims) count = SaturatingProduct(count, size);
  return count;
}

TF_Buffer* TF_NewBuffer() { return new TF_Buffer(); }

void TF_DeleteBuffer(TF_Buffer* buffer) {
  if (buffer && buffer->data_deallocator) buffer->data_deallocator(const_cast<void*>(buffer->data), buffer->length);
  delete buffer;
}

namespace {

bool HasDevice(const TF_DeviceList* list, int index, TF_Status* status) {
  return Report(list && index == 0 ? Status() : Error("there is no device %d in the list", index), status);
}

}  // namespace

void TF_DeleteDeviceList(TF_DeviceList* list) { delete list; }
int TF_DeviceListCount(const TF_DeviceList*) { return 1; }

const char* TF_DeviceListName(const TF_DeviceList* list, int index, TF_Status* status) {
  return HasDevice(list, index, status) ? kDevice : nullptr;
}

const char* TF_DeviceListType(const TF_DeviceList* list, int index, TF_Status* status) {
  return HasDevice(list, index, status) ? "CPU" : nullptr;
}

int64_t TF_DeviceListMemoryBytes(const TF_DeviceList* list, int index, TF_Status* status) {
  return HasDevice(list, index, status) ? MemoryLimit() : -1;
}
