#include "tensorflow_lite/kernels/portable_math.h"

#include <bit>
#include <cstdint>

namespace tailor::portable {
namespace {

constexpr double kLn2 = 0.6931471805599453;

}  // namespace

double Exp(double x) {
  if (!(x > -700)) return x < 0 ? 0 : x;
  if (x > 700) return __builtin_inf();
  const int n = static_cast<int>(x * (1 / kLn2) + (x < 0 ? -0.5 : 0.5));
  const double r = x - n * kLn2, square = r * r;
  const double even =
      1 +
      square * (1. / 2 + square * (1. / 24 + square * (1. / 720 + square * (1. / 40320 + square * (1. / 3628800)))));
  const double odd = 1 + square * (1. / 6 + square * (1. / 120 + square * (1. / 5040 + square * (1. / 362880))));
  return (even + r * odd) * std::bit_cast<double>(static_cast<uint64_t>(n + 1023) << 52);
}

double Log(double x) {
  if (!(x > 0)) return x == 0 ? -__builtin_inf() : __builtin_nan("");
  // x = 2^n * m with m in [sqrt(1/2), sqrt(2)), and log m = 2 atanh((m - 1) / (m + 1)).
  const int64_t bits = std::bit_cast<int64_t>(x);
  const int64_t n = (bits - std::bit_cast<int64_t>(0.7071067811865476)) >> 52;
  const double m = std::bit_cast<double>(bits - (n << 52)), s = (m - 1) / (m + 1);
  double series = 0;
  for (int k = 17; k > 0; k -= 2) series = series * s * s + 2.0 / k;
  return static_cast<double>(n) * kLn2 + s * series;
}

double Logistic(double x) { return 1 / (1 + Exp(-x)); }

double Tanh(double x) {
  return x * x < 1e-4 ? x * (1 - x * x * (1. / 3 - x * x * (2. / 15))) : 1 - 2 / (1 + Exp(2 * x));
}

double Erf(double x) {
  if (x * x > 36) return x < 0 ? -1 : 1;
  // The series whose terms all have one sign.
  double term = x, sum = x;
  for (int k = 3; term * term > 1e-30 * sum * sum; k += 2) {
    term *= 2 * x * x / k;
    sum += term;
  }
  return 1.1283791670955126 * Exp(-x * x) * sum;
}

}  // namespace tailor::portable
