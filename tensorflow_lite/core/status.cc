#include "tensorflow_lite/core/status.h"

#include <cstdarg>
#include <cstdio>

namespace tailor {
namespace {

__attribute__((format(printf, 1, 0))) std::string FormatList(const char* format, va_list arguments) {
  va_list measured;
  va_copy(measured, arguments);
  const int length = std::vsnprintf(nullptr, 0, format, measured);
  va_end(measured);
  std::string text(length > 0 ? length : 0, '\0');
  std::vsnprintf(text.data(), text.size() + 1, format, arguments);
  return text;
}

}  // namespace

Status::Status(StatusCode code, std::string message) : error_(new Details{code, std::move(message)}) {}

void Status::Free(Details* error) { delete error; }

Status Status::Within(const std::string& context) && {
  if (error_) error_->message = Format("%s: %s", context.c_str(), message());
  return std::move(*this);
}

std::string Format(const char* format, ...) {
  va_list arguments;
  va_start(arguments, format);
  std::string text = FormatList(format, arguments);
  va_end(arguments);
  return text;
}

Status Error(const char* format, ...) {
  va_list arguments;
  va_start(arguments, format);
  Status status(StatusCode::kFailed, FormatList(format, arguments));
  va_end(arguments);
  return status;
}

Status Error(StatusCode code, const char* format, ...) {
  va_list arguments;
  va_start(arguments, format);
  Status status(code, FormatList(format, arguments));
  va_end(arguments);
  return status;
}

}  // namespace tailor
