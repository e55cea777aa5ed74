// Element types, numbered as the file format numbers them.
#pragma once

#include <cstddef>
#include <cstdint>

namespace tailor {

enum class DataType : uint8_t {
  kFloat32,
  kFloat16,
  kInt32,
  kUInt8,
  kInt64,
  kString,
  kBool,
  kInt16,
  kComplex64,
  kInt8,
  kFloat64,
  kComplex128,
  kUInt64,
  kResource,
  kVariant,
  kUInt32,
  kUInt16,
  kInt4,
  kBFloat16,
  kInt2,
  kUInt4,
  kFloat8E4M3,
  kFloat8E5M2,
};
inline constexpr int kNumDataTypes = 23;

const char* Name(DataType type);

// Zero for strings and variants, whose size depends on their content. A resource is a 32-bit handle.
int BitsOf(DataType type);

// Zero also for the types that pack several elements into a byte.
inline size_t SizeOf(DataType type) { return BitsOf(type) / 8; }

}  // namespace tailor
