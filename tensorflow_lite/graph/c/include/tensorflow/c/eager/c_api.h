// Runs ops and functions at once, as TensorFlow's eager C interface does. A context and handles may be shared between
// threads; an op may not.
#pragma once

#include "tensorflow/c/c_api.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct TFE_ContextOptions TFE_ContextOptions;
typedef struct TFE_Context TFE_Context;
typedef struct TFE_TensorHandle TFE_TensorHandle;
typedef struct TFE_Op TFE_Op;

TF_CAPI_EXPORT TFE_ContextOptions* TFE_NewContextOptions(void);
TF_CAPI_EXPORT void TFE_DeleteContextOptions(TFE_ContextOptions* options);
// By default, one thread and rewrites on.
TF_CAPI_EXPORT void TailorContextOptionsSetThreads(TFE_ContextOptions* options, int threads);
TF_CAPI_EXPORT void TailorContextOptionsSetRewrites(TFE_ContextOptions* options, unsigned char enable);

TF_CAPI_EXPORT TFE_Context* TFE_NewContext(const TFE_ContextOptions* options, TF_Status* status);
// After its ops.
TF_CAPI_EXPORT void TFE_DeleteContext(TFE_Context* context);
TF_CAPI_EXPORT TF_DeviceList* TFE_ContextListDevices(TFE_Context* context, TF_Status* status);
// A context keeps a plan for each op, attributes, types and shapes in recent use.
TF_CAPI_EXPORT size_t TailorContextCachedPlans(TFE_Context* context);
TF_CAPI_EXPORT void TFE_ContextClearCaches(TFE_Context* context);
// Makes the function's name an op. The caller may then delete the function.
TF_CAPI_EXPORT void TFE_ContextAddFunction(TFE_Context* context, TF_Function* function, TF_Status* status);
TF_CAPI_EXPORT void TFE_ContextRemoveFunction(TFE_Context* context, const char* name, TF_Status* status);
TF_CAPI_EXPORT unsigned char TFE_ContextHasFunction(TFE_Context* context, const char* name);

// Holds a copy of the tensor.
TF_CAPI_EXPORT TFE_TensorHandle* TFE_NewTensorHandle(const TF_Tensor* tensor, TF_Status* status);
TF_CAPI_EXPORT void TFE_DeleteTensorHandle(TFE_TensorHandle* handle);
TF_CAPI_EXPORT TF_DataType TFE_TensorHandleDataType(TFE_TensorHandle* handle);
TF_CAPI_EXPORT int TFE_TensorHandleNumDims(TFE_TensorHandle* handle, TF_Status* status);
TF_CAPI_EXPORT int64_t TFE_TensorHandleNumElements(TFE_TensorHandle* handle, TF_Status* status);
TF_CAPI_EXPORT int64_t TFE_TensorHandleDim(TFE_TensorHandle* handle, int index, TF_Status* status);
TF_CAPI_EXPORT const char* TFE_TensorHandleDeviceName(TFE_TensorHandle* handle, TF_Status* status);
// The caller deletes the tensor.
TF_CAPI_EXPORT TF_Tensor* TFE_TensorHandleResolve(TFE_TensorHandle* handle, TF_Status* status);

TF_CAPI_EXPORT TFE_Op* TFE_NewOp(TFE_Context* context, const char* op_or_function_name, TF_Status* status);
TF_CAPI_EXPORT void TFE_DeleteOp(TFE_Op* op);
TF_CAPI_EXPORT void TFE_OpSetDevice(TFE_Op* op, const char* device, TF_Status* status);
// The caller keeps the handles, and may delete them at once.
TF_CAPI_EXPORT void TFE_OpAddInput(TFE_Op* op, TFE_TensorHandle* input, TF_Status* status);
TF_CAPI_EXPORT void TFE_OpAddInputList(TFE_Op* op, TFE_TensorHandle** inputs, int count, TF_Status* status);
TF_CAPI_EXPORT void TFE_OpSetAttrString(TFE_Op* op, const char* name, const void* value, size_t length);
TF_CAPI_EXPORT void TFE_OpSetAttrInt(TFE_Op* op, const char* name, int64_t value);
TF_CAPI_EXPORT void TFE_OpSetAttrIntList(TFE_Op* op, const char* name, const int64_t* values, int count);
TF_CAPI_EXPORT void TFE_OpSetAttrFloat(TFE_Op* op, const char* name, float value);
TF_CAPI_EXPORT void TFE_OpSetAttrFloatList(TFE_Op* op, const char* name, const float* values, int count);
TF_CAPI_EXPORT void TFE_OpSetAttrBool(TFE_Op* op, const char* name, unsigned char value);
TF_CAPI_EXPORT void TFE_OpSetAttrType(TFE_Op* op, const char* name, TF_DataType value);
// `num_results` gives the room in `results`, and gets the number of new handles there, which the caller deletes.
// Afterwards the op has no inputs, and can be given others.
TF_CAPI_EXPORT void TFE_Execute(TFE_Op* op, TFE_TensorHandle** results, int* num_results, TF_Status* status);

#ifdef __cplusplus
}
#endif
