#pragma once

#include <cstdarg>

#include "tensorflow/lite/c/c_api_types.h"
#include "tensorflow_lite/core/status.h"

namespace tailor::c {

struct ErrorReporter {
  void (*function)(void* user_data, const char* format, va_list arguments) = nullptr;
  void* user_data = nullptr;

  // Passes an error's message to the user's function and to TailorLastError.
  TfLiteStatus Report(const Status& status) const { return status.ok() ? kTfLiteOk : ReportError(status); }

 private:
  TfLiteStatus ReportError(const Status& error) const;
  TAILOR_PRINTF(2) void Call(const char* format, ...) const;
};

}  // namespace tailor::c
