// Where a function has a corner, the gradient is TensorFlow's.
#include <numbers>

#include "tensorflow_lite/graph/gradients/registry.h"

namespace tailor::graph {
namespace {

using enum OpCode;
using D = Derivation;

// Each of the two functions gives a gradient of the output's shape.
void Binary(D& d, const std::function<Term()>& first, const std::function<Term()>& second) {
  if (d.wants(0)) d.Give(0, d.Unbroadcast(first(), d.x(0), d.y(), d.x(1)));
  if (d.wants(1)) d.Give(1, d.Unbroadcast(second(), d.x(1), d.y(), d.x(0)));
}

void Add(D& d) {
  const Term g = d.BeforeActivation(d.option(AddOptions::fused_activation_function));
  Binary(d, [&] { return g; }, [&] { return g; });
}

void Sub(D& d) {
  const Term g = d.BeforeActivation(d.option(SubOptions::fused_activation_function));
  Binary(d, [&] { return g; }, [&] { return -g; });
}

void Mul(D& d) {
  const Term g = d.BeforeActivation(d.option(MulOptions::fused_activation_function));
  Binary(d, [&] { return g * d.x(1); }, [&] { return g * d.x(0); });
}

void Div(D& d) {
  const Term share = d.BeforeActivation(d.option(DivOptions::fused_activation_function)) / d.x(1);
  Binary(d, [&] { return share; }, [&] { return -(share * d.y()); });
}

void Choose(D& d, const Term& first_wins) {
  Binary(d, [&] { return d.Where(first_wins, d.g()); }, [&] { return d.Where(first_wins, d.Float(0), d.g()); });
}

void Pow(D& d) {
  Binary(
      d, [&] { return d.g() * d.x(1) * d.Op(POW, {d.x(0), d.x(1) - 1.0f}); },
      [&] { return d.g() * d.y() * d.Op(LOG, {d.Where(d.x(0) > 0.0f, d.x(0), d.Float(1))}); });
}

void SquaredDifference(D& d) {
  const Term slope = (d.x(0) - d.x(1)) * 2.0f * d.g();
  Binary(d, [&] { return slope; }, [&] { return -slope; });
}

void Prelu(D& d) {
  const Term positive = d.x(0) > 0.0f;
  Binary(
      d, [&] { return d.Where(positive, d.g(), d.g() * d.x(1)); },
      [&] { return d.Where(positive, d.Float(0), d.g() * d.x(0)); });
}

void Atan2(D& d) {
  const Term share = d.g() / (d.x(0) * d.x(0) + d.x(1) * d.x(1));
  Binary(d, [&] { return share * d.x(1); }, [&] { return -(share * d.x(0)); });
}

void FloorMod(D& d) {
  Binary(d, [&] { return d.g(); }, [&] { return -(d.g() * d.Op(FLOOR_DIV, {d.x(0), d.x(1)})); });
}

void AddN(D& d) {
  for (int position = 0; position < d.num_inputs(); ++position) d.Give(position, d.g());
}

void Select(D& d) {
  const Term zeros = d.Filled(0, d.y());
  if (d.wants(1)) d.Give(1, d.Again({d.x(0), d.g(), zeros}));
  if (d.wants(2)) d.Give(2, d.Again({d.x(0), zeros, d.g()}));
}

void SelectV2(D& d) {
  if (d.wants(1)) d.Give(1, d.Unbroadcast(d.Where(d.x(0), d.g()), d.x(1), d.y()));
  if (d.wants(2)) d.Give(2, d.Unbroadcast(d.Where(d.x(0), d.Float(0), d.g()), d.x(2), d.y()));
}

Term Between(D& d, float low, float high, const Term& inside) {
  return d.Where(d.x() < high, d.Where(d.x() > low, inside));
}

void HardSwish(D& d) {
  d.Give(0, d.g() * d.Where(d.x() >= 3.0f, d.Float(1), d.Where(d.x() > -3.0f, d.x() * (1.0f / 3) + 0.5f)));
}

void Gelu(D& d) {
  const Term x = d.x(), square = x * x;
  constexpr float kRootTwoOverPi = std::numbers::sqrt2_v<float> * std::numbers::inv_sqrtpi_v<float>;
  if (d.option(GeluOptions::approximate)) {
    constexpr float kCubic = 0.044715f;
    const Term tanh = d.Op(TANH, {x * (square * (kCubic * kRootTwoOverPi) + kRootTwoOverPi)});
    const Term inner_slope = square * (3 * kCubic * kRootTwoOverPi) + kRootTwoOverPi;
    return d.Give(0, d.g() * 0.5f * (1.0f + tanh + x * (1.0f - tanh * tanh) * inner_slope));
  }
  // No op gives the normal distribution function, but the output is x times it. Near 0 it is a straight line.
  const Term density = d.Op(EXP, {square * -0.5f}) * (kRootTwoOverPi / 2);
  const Term tiny = square < 1e-6f;
  const Term distribution = d.Where(tiny, x * density + 0.5f, d.y() / d.Where(tiny, d.Float(1), x));
  d.Give(0, d.g() * (distribution + x * density));
}

}  // namespace

GradientFunction ElementwiseGradient(OpCode op) {
  // clang-format off
  switch (op) {
    case ADD: return Add;
    case SUB: return Sub;
    case MUL: return Mul;
    case DIV: return Div;
    case POW: return Pow;
    case SQUARED_DIFFERENCE: return SquaredDifference;
    case PRELU: return Prelu;
    case ATAN2: return Atan2;
    case FLOOR_MOD: return FloorMod;
    case ADD_N: return AddN;
    case SELECT: return Select;
    case SELECT_V2: return SelectV2;
    case HARD_SWISH: return HardSwish;
    case GELU: return Gelu;
    case MAXIMUM: return [](D& d) { Choose(d, d.x(0) >= d.x(1)); };
    case MINIMUM: return [](D& d) { Choose(d, d.x(0) <= d.x(1)); };
    case CAST: return [](D& d) { d.Give(0, d.g()); };
    case NEG: return [](D& d) { d.Give(0, -d.g()); };
    case ABS: return [](D& d) { d.Give(0, d.g() * d.Op(SIGN, {d.x()})); };
    case SQUARE: return [](D& d) { d.Give(0, d.g() * d.x() * 2.0f); };
    case SQRT: return [](D& d) { d.Give(0, d.g() * 0.5f / d.y()); };
    case RSQRT: return [](D& d) { d.Give(0, d.g() * -0.5f * d.y() * d.y() * d.y()); };
    case EXP: return [](D& d) { d.Give(0, d.g() * d.y()); };
    case LOG: return [](D& d) { d.Give(0, d.g() / d.x()); };
    case SIN: return [](D& d) { d.Give(0, d.g() * d.Op(COS, {d.x()})); };
    case COS: return [](D& d) { d.Give(0, -(d.g() * d.Op(SIN, {d.x()}))); };
    case TANH: return [](D& d) { d.Give(0, d.g() * (1.0f - d.y() * d.y())); };
    case LOGISTIC: return [](D& d) { d.Give(0, d.g() * d.y() * (1.0f - d.y())); };
    case RELU: return [](D& d) { d.Give(0, d.Where(d.y() > 0.0f, d.g())); };
    case RELU6: return [](D& d) { d.Give(0, Between(d, 0, 6, d.g())); };
    case RELU_0_TO_1: return [](D& d) { d.Give(0, Between(d, 0, 1, d.g())); };
    case RELU_N1_TO_1: return [](D& d) { d.Give(0, Between(d, -1, 1, d.g())); };
    case ELU: return [](D& d) { d.Give(0, d.Where(d.x() > 0.0f, d.g(), d.g() * (d.y() + 1.0f))); };
    case LEAKY_RELU:
      return [](D& d) { d.Give(0, d.Where(d.x() > 0.0f, d.g(), d.g() * d.option(LeakyReluOptions::alpha))); };
    case CEIL: case FLOOR: case FLOOR_DIV: case ROUND: case SIGN: case ZEROS_LIKE:
      return [](D& d) {
        for (int i = 0; i < d.num_inputs(); ++i) if (d.wants(i)) d.Give(i, d.Filled(0, d.x(i)));
      };
    default: return nullptr;
  }
  // clang-format on
}

}  // namespace tailor::graph
