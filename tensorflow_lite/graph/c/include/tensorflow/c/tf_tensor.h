// Dense, row-major tensors.
#pragma once

#include <stddef.h>
#include <stdint.h>

#include "tensorflow/c/tf_status.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef enum TF_DataType {
  TF_FLOAT = 1,
  TF_DOUBLE = 2,
  TF_INT32 = 3,
  TF_UINT8 = 4,
  TF_INT16 = 5,
  TF_INT8 = 6,
  TF_STRING = 7,  // only within a graph: it can be neither fed nor fetched
  TF_COMPLEX64 = 8,
  TF_INT64 = 9,
  TF_BOOL = 10,
  TF_BFLOAT16 = 14,
  TF_UINT16 = 17,
  TF_COMPLEX128 = 18,
  TF_HALF = 19,
  TF_RESOURCE = 20,  // likewise
  TF_VARIANT = 21,   // likewise
  TF_UINT32 = 22,
  TF_UINT64 = 23,
} TF_DataType;

// Zero for a type whose elements have no fixed size.
TF_CAPI_EXPORT size_t TF_DataTypeSize(TF_DataType type);

typedef struct TF_Tensor TF_Tensor;

// Wraps `data`, at any alignment, and calls `deallocator` once when the tensor is deleted. If `length` is too small for
// the shape, calls it now and returns null.
TF_CAPI_EXPORT TF_Tensor* TF_NewTensor(TF_DataType type, const int64_t* dims, int num_dims, void* data, size_t length,
                                       void (*deallocator)(void* data, size_t length, void* argument),
                                       void* deallocator_argument);
// Null if `length` is too small for the shape, or too large for the machine.
TF_CAPI_EXPORT TF_Tensor* TF_AllocateTensor(TF_DataType type, const int64_t* dims, int num_dims, size_t length);
TF_CAPI_EXPORT void TF_DeleteTensor(TF_Tensor* tensor);

TF_CAPI_EXPORT TF_DataType TF_TensorType(const TF_Tensor* tensor);
TF_CAPI_EXPORT int TF_NumDims(const TF_Tensor* tensor);
TF_CAPI_EXPORT int64_t TF_Dim(const TF_Tensor* tensor, int index);
TF_CAPI_EXPORT int64_t TF_TensorElementCount(const TF_Tensor* tensor);
TF_CAPI_EXPORT size_t TF_TensorByteSize(const TF_Tensor* tensor);
TF_CAPI_EXPORT void* TF_TensorData(const TF_Tensor* tensor);

typedef struct TF_Buffer {
  const void* data;
  size_t length;
  void (*data_deallocator)(void* data, size_t length);
} TF_Buffer;

TF_CAPI_EXPORT TF_Buffer* TF_NewBuffer(void);
TF_CAPI_EXPORT void TF_DeleteBuffer(TF_Buffer* buffer);

#ifdef __cplusplus
}
#endif
