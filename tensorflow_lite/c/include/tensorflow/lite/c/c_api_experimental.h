// The functions that TensorFlow Lite keeps in this header.
#pragma once

#include "c_api.h"

#ifdef __cplusplus
extern "C" {
#endif

// A builtin op's code in the file format.
typedef enum TfLiteBuiltinOperator { kTfLiteBuiltinAdd = 0, kTfLiteBuiltinLimit = 0x7fffffff } TfLiteBuiltinOperator;

TFL_CAPI_EXPORT TfLiteStatus TfLiteInterpreterResetVariableTensors(TfLiteInterpreter* interpreter);

// Copies `name` and `registration`.
TFL_CAPI_EXPORT void TfLiteInterpreterOptionsAddCustomOp(TfLiteInterpreterOptions* options, const char* name,
                                                         const TfLiteRegistration* registration, int32_t min_version,
                                                         int32_t max_version);

// Builtin ops cannot be replaced: TfLiteInterpreterCreate fails for a model that has this op in one of these versions.
TFL_CAPI_EXPORT void TfLiteInterpreterOptionsAddBuiltinOp(TfLiteInterpreterOptions* options, TfLiteBuiltinOperator op,
                                                          const TfLiteRegistration* registration, int32_t min_version,
                                                          int32_t max_version);

// NNAPI exists only on Android. As in TensorFlow Lite elsewhere, the model runs on the processor.
TFL_CAPI_EXPORT void TfLiteInterpreterOptionsSetUseNNAPI(TfLiteInterpreterOptions* options, bool enable);

#ifdef __cplusplus
}
#endif
