// Errors, with TensorFlow's names and numbers.
#pragma once

#if !defined(_WIN32)
#define TF_CAPI_EXPORT __attribute__((visibility("default")))
#elif defined(TF_COMPILE_LIBRARY)
#define TF_CAPI_EXPORT __declspec(dllexport)
#else
#define TF_CAPI_EXPORT
#endif

#ifdef __cplusplus
extern "C" {
#endif

typedef enum TF_Code {
  TF_OK,
  TF_CANCELLED,
  TF_UNKNOWN,
  TF_INVALID_ARGUMENT,
  TF_DEADLINE_EXCEEDED,
  TF_NOT_FOUND,
  TF_ALREADY_EXISTS,
  TF_PERMISSION_DENIED,
  TF_RESOURCE_EXHAUSTED,
  TF_FAILED_PRECONDITION,
  TF_ABORTED,
  TF_OUT_OF_RANGE,
  TF_UNIMPLEMENTED,
  TF_INTERNAL,
  TF_UNAVAILABLE,
  TF_DATA_LOSS,
  TF_UNAUTHENTICATED,
} TF_Code;

// Every function that takes one sets it, on success too. Here and elsewhere, deleting null does nothing.
typedef struct TF_Status TF_Status;

TF_CAPI_EXPORT TF_Status* TF_NewStatus(void);
TF_CAPI_EXPORT void TF_DeleteStatus(TF_Status* status);
TF_CAPI_EXPORT void TF_SetStatus(TF_Status* status, TF_Code code, const char* message);
TF_CAPI_EXPORT TF_Code TF_GetCode(const TF_Status* status);
// Valid until the status changes.
TF_CAPI_EXPORT const char* TF_Message(const TF_Status* status);

#ifdef __cplusplus
}
#endif
