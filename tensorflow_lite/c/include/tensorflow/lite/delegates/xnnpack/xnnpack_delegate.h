// For programs that ask for XNNPACK. The model still runs on tflite-tailor's kernels, with the delegate's thread count.
#pragma once

#include "../../c/common.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct TfLiteXNNPackDelegateOptions {
  int32_t num_threads;
  // The rest only keep the layout.
  uint32_t runtime_flags;
  uint32_t flags;
  struct TfLiteXNNPackDelegateWeightsCache* weights_cache;
  bool handle_variable_ops;
  const char* weight_cache_file_path;
} TfLiteXNNPackDelegateOptions;

TFL_CAPI_EXPORT TfLiteXNNPackDelegateOptions TfLiteXNNPackDelegateOptionsDefault(void);
// `options` may be null.
TFL_CAPI_EXPORT TfLiteDelegate* TfLiteXNNPackDelegateCreate(const TfLiteXNNPackDelegateOptions* options);
TFL_CAPI_EXPORT void TfLiteXNNPackDelegateDelete(TfLiteDelegate* delegate);

#ifdef __cplusplus
}
#endif
