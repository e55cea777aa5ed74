// Ops that combine elements along axes.
#include <algorithm>

#include "tensorflow_lite/graph/gradients/registry.h"

namespace tailor::graph {
namespace {

using enum OpCode;
using D = Derivation;

class Reduction {
 public:
  explicit Reduction(D& d) : d_(d), axes_(d.Content(d.x(1))) {
    for (int64_t& axis : axes_) axis = d.Axis(d.x(), axis);
    std::sort(axes_.begin(), axes_.end());
    axes_.erase(std::unique(axes_.begin(), axes_.end()), axes_.end());
  }

  // A term of the output's shape, with the axes that it needs to broadcast against the input.
  Term Aligned(Term term) const {
    if (d_.option(ReducerOptions::keep_dims)) return term;
    for (size_t i = 0; i < axes_.size(); ++i) {
      if (axes_[i] != static_cast<int64_t>(i)) return Expanded(term);
    }
    return term;
  }

  Term Repeated(const Term& term) const { return d_.Op(BROADCAST_TO, {Aligned(term), d_.ShapeOf(d_.x())}); }
  Term Reduced(OpCode op, const Term& term) const { return d_.Op(op, {term, d_.Ints(axes_)}, {{"keep_dims", true}}); }

  Term Count() const {
    double fixed = 1;
    for (int64_t axis : axes_) fixed *= d_.x().ref->is_static() ? d_.Size(d_.x(), axis) : 1;
    Term count = d_.Float(static_cast<float>(fixed));
    for (int64_t axis : axes_) {
      if (!d_.x().ref->is_static()) count = count * d_.Cast(d_.Extent(d_.x(), axis));
    }
    return count;
  }

 private:
  Term Expanded(Term term) const {
    for (int64_t axis : axes_) term = d_.Op(EXPAND_DIMS, {term, d_.Int(axis)});
    return term;
  }

  D& d_;
  Integers axes_;
};

void Mean(D& d) {
  const Reduction reduction(d);
  d.Give(0, reduction.Repeated(d.g() / reduction.Count()));
}

// Equal extremes share the gradient.
void Extreme(D& d) {
  const Reduction reduction(d);
  const Term wins = d.Cast(d.Op(EQUAL, {d.x(), reduction.Aligned(d.y())}));
  d.Give(0, wins * (reduction.Aligned(d.g()) / reduction.Reduced(SUM, wins)));
}

// The product of the others, found without dividing by a zero.
void Product(D& d) {
  const Reduction reduction(d);
  const Term is_zero = d.Cast(d.Op(EQUAL, {d.x(), d.Float(0)})), nonzero = d.x() + is_zero;
  const Term others = reduction.Reduced(REDUCE_PROD, nonzero) / nonzero;
  d.Give(0, d.Where(reduction.Reduced(SUM, is_zero) <= is_zero, others * reduction.Aligned(d.g())));
}

Term RowSum(D& d, const Term& term) { return d.Sum(term, {-1}, true); }

void Softmax(D& d) {
  const Term slope = (d.g() - RowSum(d, d.g() * d.y())) * d.y();
  const float beta = d.option(SoftmaxOptions::beta);
  d.Give(0, beta == 1 ? slope : slope * beta);
}

void L2Normalization(D& d) {
  constexpr float kLeastNorm = 1e-6f;  // the op divides by no less
  const Term squares = RowSum(d, d.x() * d.x()), is_divisor = squares > kLeastNorm * kLeastNorm;
  const Term along = d.Where(is_divisor, RowSum(d, d.g() * d.y()));
  d.Give(0, (d.g() - d.y() * along) * d.Op(RSQRT, {d.Where(is_divisor, squares, d.Float(kLeastNorm * kLeastNorm))}));
}

void Cumsum(D& d) {
  d.Give(0, d.Op(CUMSUM, {d.g(), d.x(1)},
                 {{"exclusive", d.option(CumsumOptions::exclusive)}, {"reverse", !d.option(CumsumOptions::reverse)}}));
}

}  // namespace

GradientFunction ReductionGradient(OpCode op) {
  // clang-format off
  switch (op) {
    case SUM: return [](D& d) { d.Give(0, Reduction(d).Repeated(d.g())); };
    case MEAN: return Mean;
    case REDUCE_MAX: case REDUCE_MIN: return Extreme;
    case REDUCE_PROD: return Product;
    case SOFTMAX: return Softmax;
    case LOG_SOFTMAX: return [](D& d) { d.Give(0, d.g() - d.Op(EXP, {d.y()}) * RowSum(d, d.g())); };
    case L2_NORMALIZATION: return L2Normalization;
    case CUMSUM: return Cumsum;
    case SEGMENT_SUM: return [](D& d) { d.Give(0, d.Op(GATHER, {d.g(), d.x(1)})); };
    default: return nullptr;
  }
  // clang-format on
}

}  // namespace tailor::graph
