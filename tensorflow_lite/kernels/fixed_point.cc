#include "tensorflow_lite/kernels/fixed_point.h"

namespace tailor::kernels {

FixedMultiplier::FixedMultiplier(double real) {
  if (!(__builtin_fabs(real) >= 0x1p-32)) return;
  const double magnitude = __builtin_fmin(__builtin_fabs(real), 0x1p30 - 0.5);
  int64_t rounded = static_cast<int64_t>(__builtin_frexp(magnitude, &exponent) * 0x1p31 + 0.5);
  if (rounded >> 31) {
    rounded /= 2;
    ++exponent;
  }
  mantissa = static_cast<int32_t>(real < 0 ? -rounded : rounded);
}

}  // namespace tailor::kernels
