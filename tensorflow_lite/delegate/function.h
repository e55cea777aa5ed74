#pragma once

#include <cstdint>

namespace tailor::delegate {

// The elementwise functions that a device computes. Steps such as FLOOR are left out: after one, a difference in
// rounding could not be told from a fault.
enum class Function : uint8_t {
  kIdentity,
  kAbs,
  kCos,
  kElu,
  kExp,
  kGelu,
  kGeluByTanh,
  kHardSwish,
  kLog,
  kLogistic,
  kNegate,
  kRsqrt,
  kSin,
  kSqrt,
  kSquare,
  kTanh,
  // Those from here on have two operands.
  kAdd,
  kDivide,
  kMaximum,
  kMinimum,
  kMultiply,
  kPower,
  kPrelu,
  kSquaredDifference,
  kSubtract,
};

// How a reduction or a pool combines elements.
enum class Combine : uint8_t { kSum, kMean, kMaximum, kMinimum };

}  // namespace tailor::delegate
