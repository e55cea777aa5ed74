// Integer and boolean ops. They compute in int32 or int64, to which the other types are widened.
#include "tensorflow_lite/ops/math/integer.h"

#include <algorithm>
#include <type_traits>

#include "tensorflow_lite/ops/math/convert.h"
#include "tensorflow_lite/ops/math/elementwise.h"

namespace tailor::ops {
namespace {

using kernels::kPlain;
using kernels::MapKernel;
using kernels::MapParams;

template <class T>
struct Arithmetic {
  using Bits = std::make_unsigned_t<T>;  // whose arithmetic wraps

  static Bits Add(Bits a, Bits b) { return a + b; }
  static Bits Subtract(Bits a, Bits b) { return a - b; }
  static Bits Multiply(Bits a, Bits b) { return a * b; }
  static Bits SquaredDifference(Bits a, Bits b) { return (a - b) * (a - b); }
  static Bits Xor(Bits a, Bits b) { return a ^ b; }
  static Bits Negate(Bits a) { return 0 - a; }
  static Bits Abs(T a) { return a < 0 ? Negate(a) : a; }
  static T Maximum(T a, T b) { return std::max(a, b); }
  static T Minimum(T a, T b) { return std::min(a, b); }
  template <int kBits>
  static T RightShift(T a, T b) {
    return a >> std::clamp<T>(b, 0, kBits - 1);
  }
  static T Divide(T a, T b) { return b == 0 ? 0 : b == -1 ? Negate(a) : a / b; }
  static T FloorDivide(T a, T b) {
    const T quotient = Divide(a, b);
    return quotient - (static_cast<T>(Multiply(quotient, b)) != a && (a < 0) != (b < 0));
  }
  static T FloorMod(T a, T b) { return Subtract(a, Multiply(FloorDivide(a, b), b)); }
  static Bits Power(Bits base, Bits exponent) {
    Bits result = 1;
    for (; exponent; exponent >>= 1, base *= base) result *= exponent & 1 ? base : 1;
    return result;
  }
  // Only RELU has no upper bound.
  static T Activate(T a, const MapParams& params) {
    a = std::max(a, static_cast<T>(params.clamp.min));
    return params.clamp.max > 6 ? a : std::min(a, static_cast<T>(params.clamp.max));
  }

  static MapKernel KernelOf(OpCode op, int bits) {
    switch (op) {
      case OpCode::ADD:
        return kPlain<Add>;
      case OpCode::SUB:
        return kPlain<Subtract>;
      case OpCode::MUL:
        return kPlain<Multiply>;
      case OpCode::DIV:
        return kPlain<Divide>;
      case OpCode::FLOOR_DIV:
        return kPlain<FloorDivide>;
      case OpCode::FLOOR_MOD:
        return kPlain<FloorMod>;
      case OpCode::POW:
        return kPlain<Power>;
      case OpCode::MAXIMUM:
        return kPlain<Maximum>;
      case OpCode::MINIMUM:
        return kPlain<Minimum>;
      case OpCode::SQUARED_DIFFERENCE:
        return kPlain<SquaredDifference>;
      case OpCode::BITWISE_XOR:
        return kPlain<Xor>;
      case OpCode::RIGHT_SHIFT:
        return bits == 8 ? kPlain<RightShift<8>> : bits == 16 ? kPlain<RightShift<16>> : kPlain<RightShift<32>>;
      case OpCode::NEG:
        return kPlain<Negate>;
      default:
        return kPlain<Abs>;
    }
  }

  static int Apply(OpCode op, int bits, Formula& formula, int left, int right) {
    if (IsComparison(op)) return Compare(op, PlainComparisons<T>::kKernels, formula, left, right);
    return formula.Apply({.kernel = KernelOf(op, bits), .type = formula.TypeOf(left), .cost = 6}, left, right);
  }
};

// A zero divisor or a negative exponent is an error, which elementwise kernels cannot give. So a step checks the
// operand, and passes it on.
Value* EmitCheck(Lowering& op, Value* operand) {
  Value* checked = op.program.NewValue(operand->type, operand->shape);
  const bool is_exponent = op.node.op == OpCode::POW;
  op.Emit("check operand", {operand}, {checked}, [=](Environment&) -> Status {
    const size_t size = SizeOf(operand->type);
    for (size_t at = 0; at < operand->bytes; at += size) {
      const uint8_t* element = operand->as<uint8_t>() + at;
      TAILOR_REQUIRE(!is_exponent || element[size - 1] < 128, "an integer cannot be raised to a negative power");
      TAILOR_REQUIRE(is_exponent || std::any_of(element, element + size, [](uint8_t byte) { return byte; }),
                     "division by zero");
    }
    std::memcpy(checked->data, operand->data, operand->bytes);
    return {};
  });
  return checked;
}

bool IsSafeScalar(Value* operand) {
  return operand->constant && operand->type == DataType::kInt32 && operand->size() == 1 && operand->Load().ok() &&
         *operand->as<int32_t>() > 0;
}

uint8_t And(uint8_t a, uint8_t b) { return (a != 0) & (b != 0); }
uint8_t Or(uint8_t a, uint8_t b) { return (a | b) != 0; }
uint8_t Not(uint8_t a) { return !a; }

}  // namespace

Status LowerInteger(Lowering& op) {
  const OpCode code = op.node.op;
  const bool unary = code == OpCode::NEG || code == OpCode::ABS;
  Shape shape;
  Clamp clamp;
  TAILOR_TRY(BroadcastInputs(op, unary ? 1 : 2, shape));
  TAILOR_TRY(FusedClamp(ActivationOf(op.node), Value(), clamp));
  Value* second = op.input(unary ? 0 : 1);
  const bool can_fail =
      code == OpCode::DIV || code == OpCode::FLOOR_DIV || code == OpCode::FLOOR_MOD || code == OpCode::POW;
  if (can_fail && !IsSafeScalar(second)) second = EmitCheck(op, second);

  const DataType type = op.input(0)->type;
  const bool narrow = type == DataType::kInt32;
  const DataType working = narrow ? type : DataType::kInt64;
  Formula formula(shape);
  const int left = Convert(formula, formula.Read(op.input(0)), working);
  const int right = unary ? kNoTerm : Convert(formula, formula.Read(second), working);
  int result =
      (narrow ? Arithmetic<int32_t>::Apply : Arithmetic<int64_t>::Apply)(code, BitsOf(type), formula, left, right);
  if (ActivationOf(op.node)) {
    const auto kernel = narrow ? kPlain<Arithmetic<int32_t>::Activate> : kPlain<Arithmetic<int64_t>::Activate>;
    result = formula.Apply({.kernel = kernel, .type = working, .params = {.clamp = clamp}}, result);
  }
  if (!IsComparison(code)) Convert(formula, result, type);
  return EmitFormula(op, formula);
}

Status LowerIntegerAddN(Lowering& op) { return EmitSum(op, {kPlain<Arithmetic<int32_t>::Add>, DataType::kInt32}); }

Status LowerLogical(Lowering& op) {
  const bool unary = op.node.op == OpCode::LOGICAL_NOT;
  Shape shape;
  TAILOR_TRY(BroadcastInputs(op, unary ? 1 : 2, shape));
  Formula formula(shape);
  const int left = formula.Read(op.input(0)), right = unary ? kNoTerm : formula.Read(op.input(1));
  const auto kernel = unary ? kPlain<Not> : op.node.op == OpCode::LOGICAL_AND ? kPlain<And> : kPlain<Or>;
  formula.Apply({kernel, DataType::kBool}, left, right);
  return EmitFormula(op, formula);
}

}  // namespace tailor::ops
