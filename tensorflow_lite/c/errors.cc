#include "tensorflow_lite/c/errors.h"

#include <cstdio>

#include "tensorflow/lite/c/c_api.h"

namespace tailor::c {
namespace {

// A fixed size needs no destructor, which older C libraries cannot run for a thread.
thread_local char last_error[2048];

}  // namespace

void ErrorReporter::Call(const char* format, ...) const {
  va_list arguments;
  va_start(arguments, format);
  function(user_data, format, arguments);
  va_end(arguments);
}

TfLiteStatus ErrorReporter::ReportError(const Status& error) const {
  std::snprintf(last_error, sizeof(last_error), "%s", error.message());
  if (function) Call("%s", error.message());
  return error.code() == StatusCode::kMissingOps    ? kTfLiteUnresolvedOps
         : error.code() == StatusCode::kInterrupted ? kTfLiteCancelled
                                                    : kTfLiteError;
}

}  // namespace tailor::c

const char* TailorLastError() { return tailor::c::last_error; }
