#include "tensorflow_lite/ops/math/real_function.h"

#include <algorithm>
#include <cmath>

#include "tensorflow_lite/kernels/portable_math.h"

namespace tailor::ops {

RealFunction FunctionOf(const Node& node) {
  switch (node.op) {
    case OpCode::EXP:
      return portable::Exp;
    case OpCode::LOG:
      return [](double x) { return portable::Log(std::max(x, 0.0)); };
    case OpCode::LOGISTIC:
      return portable::Logistic;
    case OpCode::TANH:
      return portable::Tanh;
    case OpCode::SQRT:
      return [](double x) { return std::sqrt(std::max(x, 0.0)); };
    case OpCode::RSQRT:
      return [](double x) { return x > 0 ? 1 / std::sqrt(x) : HUGE_VAL; };
    case OpCode::ELU:
      return [](double x) { return x < 0 ? portable::Exp(x) - 1 : x; };
    case OpCode::HARD_SWISH:
      return [](double x) { return x * std::clamp(x + 3, 0.0, 6.0) / 6; };
    case OpCode::GELU:
      if (!node.option(GeluOptions::approximate))
        return [](double x) { return x * (1 + portable::Erf(x * 0.7071067811865476)) / 2; };
      return [](double x) { return x * portable::Logistic(1.5957691216057308 * x * (1 + 0.044715 * x * x)); };
    default:
      return [](double x) { return std::fabs(x); };
  }
}

}  // namespace tailor::ops
