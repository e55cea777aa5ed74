#include "tensorflow_lite/ops/math/convert.h"

#include <limits>

#include "tensorflow_lite/kernels/float16.h"

namespace tailor::ops {
namespace {

using enum DataType;
using kernels::kPlain;
using kernels::MapKernel;

struct Complex {
  float real, imaginary;
};

template <class From, class To>
To Cast(From a) {
  return static_cast<To>(a);
}
template <class From, class To>
constexpr MapKernel kCast = kPlain<Cast<From, To>>;

template <class From, class To>
To IsNonzero(From a) {
  return a != 0;
}

template <class From, class To>
To Truncate(From a) {
  constexpr To kLeast = std::numeric_limits<To>::min();
  constexpr From kLimit = -static_cast<From>(kLeast);
  return a >= kLimit ? std::numeric_limits<To>::max() : a > -kLimit ? static_cast<To>(a) : kLeast;
}

Complex ToComplex(float a) { return {a, 0}; }
float RealPart(Complex a) { return a.real; }

struct Conversion {
  DataType from, to;
  MapKernel kernel;
};

// Other pairs go through float32 or int64. A signed and an unsigned type share the kernel that narrows to them.
constexpr Conversion kConversions[] = {
    {kBool, kFloat32, kPlain<IsNonzero<uint8_t, float>>},
    {kUInt8, kFloat32, kCast<uint8_t, float>},
    {kInt8, kFloat32, kCast<int8_t, float>},
    {kInt16, kFloat32, kCast<int16_t, float>},
    {kInt32, kFloat32, kCast<int32_t, float>},
    {kInt64, kFloat32, kCast<int64_t, float>},
    {kFloat64, kFloat32, kCast<double, float>},
    {kFloat16, kFloat32, kPlain<kernels::FromFloat16>},
    {kBFloat16, kFloat32, kPlain<kernels::FromBFloat16>},
    {kComplex64, kFloat32, kPlain<RealPart>},
    {kFloat32, kBool, kPlain<IsNonzero<float, uint8_t>>},
    {kFloat32, kInt32, kPlain<Truncate<float, int32_t>>},
    {kFloat32, kInt64, kPlain<Truncate<float, int64_t>>},
    {kFloat32, kFloat64, kCast<float, double>},
    {kFloat32, kFloat16, kPlain<kernels::ToFloat16>},
    {kFloat32, kBFloat16, kPlain<kernels::ToBFloat16>},
    {kFloat32, kComplex64, kPlain<ToComplex>},
    {kBool, kInt64, kPlain<IsNonzero<uint8_t, int64_t>>},
    {kInt8, kInt64, kCast<int8_t, int64_t>},
    {kUInt8, kInt64, kCast<uint8_t, int64_t>},
    {kInt16, kInt64, kCast<int16_t, int64_t>},
    {kUInt16, kInt64, kCast<uint16_t, int64_t>},
    {kInt32, kInt64, kCast<int32_t, int64_t>},
    {kUInt32, kInt64, kCast<uint32_t, int64_t>},
    {kFloat64, kInt64, kPlain<Truncate<double, int64_t>>},
    {kInt64, kBool, kPlain<IsNonzero<int64_t, uint8_t>>},
    {kInt64, kInt8, kCast<int64_t, uint8_t>},
    {kInt64, kUInt8, kCast<int64_t, uint8_t>},
    {kInt64, kInt16, kCast<int64_t, uint16_t>},
    {kInt64, kUInt16, kCast<int64_t, uint16_t>},
    {kInt64, kInt32, kCast<int64_t, uint32_t>},
    {kInt64, kUInt32, kCast<int64_t, uint32_t>},
    {kInt64, kFloat64, kCast<int64_t, double>},
    {kFloat64, kBool, kPlain<IsNonzero<double, uint8_t>>},
};

MapKernel Find(DataType from, DataType to) {
  for (const Conversion& conversion : kConversions) {
    if (conversion.from == from && conversion.to == to) return conversion.kernel;
  }
  return nullptr;
}

bool IsNoWiderThanFloat(DataType type) { return type == kFloat16 || type == kBFloat16 || type == kComplex64; }

}  // namespace

bool IsConvertible(DataType type) { return Find(type, kFloat32) || Find(type, kInt64); }

int Convert(Formula& formula, int term, DataType type) {
  const DataType from = formula.TypeOf(term);
  if (from == type) return term;
  if (const MapKernel kernel = Find(from, type))
    return formula.Apply({.kernel = kernel, .type = type, .cost = 6}, term);
  const DataType between = IsNoWiderThanFloat(from) || IsNoWiderThanFloat(type) ? kFloat32 : kInt64;
  return Convert(formula, Convert(formula, term, between), type);
}

}  // namespace tailor::ops
