// Errors as values, and the formatting that their messages need.
#pragma once

#include <string>
#include <utility>

namespace tailor {

enum class StatusCode {
  kOk,
  kInvalidArgument,  // a bad file or argument: Python's ValueError
  kFailed,           // planning or running failed: Python's RuntimeError
  kMissingOps,       // the build lacks ops: both of the above
  kOutOfMemory,
  kInterrupted,
  kNeedsValue,  // from Lowering::Known to the planner; users never see it
};

// One pointer wide, and null on success, so that the common path costs a test.
class [[nodiscard]] Status {
 public:
  Status() = default;
  Status(StatusCode code, std::string message);
  Status(Status&& other) noexcept : error_(std::exchange(other.error_, nullptr)) {}
  Status& operator=(Status&& other) noexcept {
    std::swap(error_, other.error_);
    return *this;
  }
  ~Status() {
    if (error_) Free(error_);
  }

  bool ok() const { return !error_; }
  StatusCode code() const { return error_ ? error_->code : StatusCode::kOk; }
  const char* message() const { return error_ ? error_->message.c_str() : ""; }

  // Puts "context: " before an error's message.
  Status Within(const std::string& context) &&;

 private:
  struct Details {
    StatusCode code;
    std::string message;
  };
  static void Free(Details* error);

  Details* error_ = nullptr;
};

#define TAILOR_PRINTF(position) __attribute__((cold, format(printf, position, position + 1)))

TAILOR_PRINTF(1) std::string Format(const char* format, ...);
TAILOR_PRINTF(1) Status Error(const char* format, ...);  // kFailed
TAILOR_PRINTF(2) Status Error(StatusCode code, const char* format, ...);

#define TAILOR_TRY(...)                                                                     \
  do {                                                                                      \
    if (::tailor::Status tailor_status = (__VA_ARGS__); !tailor_status.ok()) [[unlikely]] { \
      return tailor_status;                                                                 \
    }                                                                                       \
  } while (false)

// Returns Error(...) unless the condition holds.
#define TAILOR_REQUIRE(condition, ...)     \
  do {                                     \
    if (!(condition)) [[unlikely]] {       \
      return ::tailor::Error(__VA_ARGS__); \
    }                                      \
  } while (false)

}  // namespace tailor
