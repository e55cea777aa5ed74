// The elementwise work with which a kernel ends, so that bias, activation and residual sum cost no launch.
#pragma once

#include <math.h>

#include "tensorflow_lite/core/window.h"
#include "tensorflow_lite/cuda/walk.h"
#include "tensorflow_lite/delegate/function.h"

namespace tailor::cuda {

// Unlike fmaxf and fminf, these keep a NaN in `a`.
TAILOR_ANYWHERE float Larger(float a, float b) { return a < b ? b : a; }
TAILOR_ANYWHERE float Smaller(float a, float b) { return a > b ? b : a; }

TAILOR_ANYWHERE float Apply(delegate::Function function, float a, float b) {
  using delegate::Function;
  switch (function) {
    case Function::kIdentity:
      return a;
    case Function::kAbs:
      return fabsf(a);
    case Function::kCos:
      return cosf(a);
    case Function::kElu:
      return a < 0 ? expm1f(a) : a;
    case Function::kExp:
      return expf(a);
    case Function::kGelu:
      return 0.5f * a * erfcf(a * -0.70710678f);
    case Function::kGeluByTanh:
      return 0.5f * a * (1 + tanhf(0.79788456f * (a + 0.044715f * a * a * a)));
    case Function::kHardSwish:
      return a * Smaller(Larger(a + 3, 0), 6) / 6;
    case Function::kLog:
      return logf(a);
    case Function::kLogistic:
      return 1 / (1 + expf(-a));
    case Function::kNegate:
      return -a;
    case Function::kRsqrt:
      return 1 / sqrtf(a);
    case Function::kSin:
      return sinf(a);
    case Function::kSqrt:
      return sqrtf(a);
    case Function::kSquare:
      return a * a;
    case Function::kTanh:
      return tanhf(a);
    case Function::kAdd:
      return a + b;
    case Function::kDivide:
      return a / b;
    case Function::kMaximum:
      return Larger(a, b);
    case Function::kMinimum:
      return Smaller(a, b);
    case Function::kMultiply:
      return a * b;
    case Function::kPower:
      return powf(a, b);
    case Function::kPrelu:
      return a > 0 ? a : a * b;
    case Function::kSquaredDifference:
      return (a - b) * (a - b);
    case Function::kSubtract:
      return a - b;
  }
  return a;
}

// clamp(function(result so far, an element of `operand`))
struct Term {
  delegate::Function function = delegate::Function::kIdentity;
  bool swapped = false;  // the operand comes first
  Clamp clamp;
  const float* operand = nullptr;
  Walk walk;
};

struct Finish {
  static constexpr int kMaxTerms = 8;

  TAILOR_ANYWHERE void Store(uint32_t index, float result) const {
    for (int i = 0; i < count; ++i) {
      const Term& term = terms[i];
      const float other = term.operand ? term.operand[term.walk.At(index)] : 0.0f;
      result = Apply(term.function, term.swapped ? other : result, term.swapped ? result : other);
      result = Smaller(Larger(result, term.clamp.min), term.clamp.max);
    }
    output[index] = result;
  }

  float* output = nullptr;
  int count = 0;
  Term terms[kMaxTerms];
};

}  // namespace tailor::cuda
