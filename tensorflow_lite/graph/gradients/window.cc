// Convolutions and pools. Their gradients are convolutions too, with strides and dilations changing places.
#include <cmath>

#include "tensorflow_lite/core/arithmetic.h"
#include "tensorflow_lite/graph/gradients/registry.h"

namespace tailor::graph {
namespace {

using enum OpCode;
using D = Derivation;

// The geometry along one axis, as the sizes of the forward op's tensors show it.
struct Slide {
  int64_t input, output, taps, stride, dilation;

  int64_t reach() const { return (taps - 1) * dilation + 1; }
  int64_t covered() const { return (output - 1) * stride + reach(); }
  int64_t before() const { return Most(0, covered() - input) / 2; }
  int64_t after() const { return covered() - input - before(); }  // negative where the last inputs go unread
};

class Windows {
 public:
  // `sparse` holds one result for each window over `dense`.
  Windows(D& d, const Term& dense, const Term& sparse, const Integers& taps, const Integers& strides,
          const Integers& dilations)
      : d_(d),
        y_{d.Size(dense, 1), d.Size(sparse, 1), taps[0], strides[0], dilations[0]},
        x_{d.Size(dense, 2), d.Size(sparse, 2), taps[1], strides[1], dilations[1]} {
    for (const Slide& slide : {y_, x_}) {
      const bool sane = slide.output > 0 && slide.taps > 0 && slide.stride > 0 && slide.dilation > 0;
      if (!sane || slide.covered() > INT32_MAX) d.Fail(Error(StatusCode::kInvalidArgument, "it has no valid window"));
    }
  }

  const Slide& y() const { return y_; }
  const Slide& x() const { return x_; }

  // Exactly what the windows read.
  Term Covered(const Term& dense, float padding = 0) const {
    return Margin(dense, {y_.before(), y_.after(), x_.before(), x_.after()}, {y_.input, x_.input}, padding);
  }

  // The reverse of Covered.
  Term Uncovered(const Term& covered) const {
    return Margin(covered, {-y_.before(), -y_.after(), -x_.before(), -x_.after()}, {y_.covered(), x_.covered()});
  }

  // Puts each result at the start of its window, plus the margins {top, bottom, left, right}.
  Term Spread(const Term& sparse, const Integers& margins) const {
    const bool strided = y_.stride > 1 || x_.stride > 1;
    const Term spaced = strided ? d_.Op(DILATE, {sparse, d_.Ints({1, y_.stride, x_.stride, 1}), d_.Float(0)}) : sparse;
    return Margin(spaced, margins, {(y_.output - 1) * y_.stride + 1, (x_.output - 1) * x_.stride + 1});
  }

  // The ordinary convolution over these windows.
  Term Collect(const Term& covered, const Term& weights) const {
    return Convolve(CONV_2D, covered, weights, {y_.stride, x_.stride}, {y_.dilation, x_.dilation});
  }

  // Sends each result back to what its window read, through weights that have been turned round.
  Term SendBack(OpCode convolution, const Term& sparse, const Term& turned_weights) const {
    const Integers margins = {y_.reach() - 1 - y_.before(), y_.reach() - 1 - y_.after(), x_.reach() - 1 - x_.before(),
                              x_.reach() - 1 - x_.after()};
    return Convolve(convolution, Spread(sparse, margins), turned_weights, {1, 1}, {y_.dilation, x_.dilation});
  }

  // Multiplies what each tap read by the results: a convolution that has the results as its weights.
  Term Correlate(OpCode convolution, const Term& covered, const Term& results, int64_t multiplier = 1) const {
    return Convolve(convolution, covered, results, {y_.dilation, x_.dilation}, {y_.stride, x_.stride}, multiplier);
  }

 private:
  Term Convolve(OpCode op, const Term& input, const Term& weights, const Integers& strides, const Integers& dilations,
                int64_t multiplier = 1) const {
    Attributes options = {{"padding", "VALID"},
                          {"stride_h", strides[0]},
                          {"stride_w", strides[1]},
                          {"dilation_h_factor", dilations[0]},
                          {"dilation_w_factor", dilations[1]}};
    if (op == DEPTHWISE_CONV_2D) options.emplace_back("depth_multiplier", multiplier);
    // LiteRT insists on a bias.
    const Term channels = d_.Join({d_.Extent(weights, op == DEPTHWISE_CONV_2D ? 3 : 0)});
    return d_.Op(op, {input, weights, d_.Op(BROADCAST_TO, {d_.Float(0), channels})}, options);
  }

  // Pads where a margin is positive, and crops where it is negative.
  Term Margin(Term term, const Integers& margins, const Integers& sizes, float padding = 0) const {
    Integers added(8), cut(4);
    for (int side = 0; side < 4; ++side) {
      added[2 + side] = Most(0, margins[side]);
      cut[side] = Most(0, -margins[side]);
    }
    if (cut != Integers(4)) {
      const Term size = d_.Ints({-1, sizes[0] - cut[0] - cut[1], sizes[1] - cut[2] - cut[3], -1});
      term = d_.Op(SLICE, {term, d_.Ints({0, cut[0], cut[2], 0}), size});
    }
    if (added == Integers(8)) return term;
    const Term paddings = d_.Ints({4, 2}, added);
    return padding == 0 ? d_.Op(PAD, {term, paddings}) : d_.Op(PADV2, {term, paddings, d_.Float(padding)});
  }

  D& d_;
  const Slide y_, x_;
};

Integers Taps(D& d, const Term& weights) { return {d.Size(weights, 1), d.Size(weights, 2)}; }

template <class Options>
Integers Strides(D& d) {
  return {d.option(Options::stride_h), d.option(Options::stride_w)};
}

template <class Options>
Windows ConvolutionWindows(D& d) {
  return {d,
          d.x(0),
          d.y(),
          Taps(d, d.x(1)),
          Strides<Options>(d),
          {d.option(Options::dilation_h_factor), d.option(Options::dilation_w_factor)}};
}

Term Turned(D& d, const Term& weights) { return d.Op(REVERSE_V2, {weights, d.Ints({1, 2})}); }

Term SwapEnds(D& d, const Term& term) { return d.Transpose(term, {3, 1, 2, 0}); }

void GiveBias(D& d, int position, const Term& g) {
  if (d.wants(position)) d.Give(position, d.Reshape(d.Sum(g, {0, 1, 2}), d.ShapeOf(d.x(position))));
}

// The batch takes the place of the channels, and is summed over as they are.
Term WeightGradient(D& d, const Windows& windows, const Term& dense, const Term& sparse) {
  return SwapEnds(d, windows.Correlate(CONV_2D, SwapEnds(d, windows.Covered(dense)), SwapEnds(d, sparse)));
}

std::vector<Term> Groups(D& d, const Term& term, int axis, int64_t groups) {
  return groups == 1 ? std::vector{term} : d.Ops(SPLIT, {d.Int(axis), term}, {{"num_splits", groups}});
}

Term Joined(D& d, const std::vector<Term>& groups, int axis) {
  return groups.size() == 1 ? groups[0] : d.Op(CONCATENATION, groups, {{"axis", axis}});
}

void Conv2d(D& d) {
  const Windows windows = ConvolutionWindows<Conv2DOptions>(d);
  const Term g = d.BeforeActivation(d.option(Conv2DOptions::fused_activation_function));
  const int64_t groups = d.Size(d.x(0), 3) / Most(1, d.Size(d.x(1), 3));
  const Slide &y = windows.y(), &x = windows.x();
  GiveBias(d, 2, g);
  if (d.wants(0) && groups == 1 && y.dilation * x.dilation == 1 && y.stride * x.stride > 1) {
    // This spares the products with the zeros that Spread puts in.
    d.Give(0, d.Op(TRANSPOSE_CONV, {d.ShapeOf(d.x(0)), SwapEnds(d, d.Real(d.x(1))), g},
                   {{"padding", d.option(Conv2DOptions::padding)}, {"stride_h", y.stride}, {"stride_w", x.stride}}));
  } else if (d.wants(0)) {
    std::vector<Term> weights = Groups(d, Turned(d, d.Real(d.x(1))), 0, groups);
    for (Term& group : weights) group = SwapEnds(d, group);
    d.Give(0, windows.SendBack(CONV_2D, g, Joined(d, weights, 0)));
  }
  if (!d.wants(1)) return;
  std::vector<Term> parts = Groups(d, d.x(0), 3, groups);
  const std::vector<Term> results = Groups(d, g, 3, groups);
  for (size_t i = 0; i < parts.size() && !d.failed(); ++i) parts[i] = WeightGradient(d, windows, parts[i], results[i]);
  d.Give(1, Joined(d, parts, 0));
}

void DepthwiseConv2d(D& d) {
  const Windows windows = ConvolutionWindows<DepthwiseConv2DOptions>(d);
  const Term g = d.BeforeActivation(d.option(DepthwiseConv2DOptions::fused_activation_function));
  const int64_t channels = d.Size(d.x(0), 3), multiplier = d.Size(d.x(1), 3) / Most(1, channels);
  const Slide &y = windows.y(), &x = windows.x();
  GiveBias(d, 2, g);
  if (d.wants(0)) {
    const Term sent = windows.SendBack(DEPTHWISE_CONV_2D, g, Turned(d, d.Real(d.x(1))));
    d.Give(0, multiplier == 1 ? sent
                              : d.Reshape(d.Sum(d.Reshape(sent, d.Ints({-1, multiplier})), {1}), d.ShapeOf(d.x(0))));
  }
  if (!d.wants(1)) return;
  // The batch joins the channels, and is summed over afterwards.
  const auto merged = [&](const Term& term, int64_t height, int64_t width) {
    return d.Reshape(d.Transpose(term, {1, 2, 0, 3}), d.Ints({1, height, width, -1}));
  };
  const Term products = windows.Correlate(DEPTHWISE_CONV_2D, merged(windows.Covered(d.x(0)), y.covered(), x.covered()),
                                          merged(g, y.output, x.output), multiplier);
  const Term by_image = d.Reshape(products, d.Ints({y.taps * x.taps, -1, channels * multiplier}));
  d.Give(1, d.Reshape(d.Sum(by_image, {1}), d.ShapeOf(d.x(1))));
}

void TransposeConv(D& d) {
  const Integers strides = Strides<TransposeConvOptions>(d);
  const Term g = d.BeforeActivation(d.option(TransposeConvOptions::fused_activation_function));
  const Windows windows(d, d.y(), d.x(2), Taps(d, d.x(1)), strides, {1, 1});
  GiveBias(d, 3, g);
  if (d.wants(1)) d.Give(1, SwapEnds(d, WeightGradient(d, windows, g, d.x(2))));
  if (d.wants(2)) d.Give(2, windows.Collect(windows.Covered(g), SwapEnds(d, d.Real(d.x(1)))));
}

Windows PoolWindows(D& d) {
  return {d,
          d.x(),
          d.y(),
          {d.option(Pool2DOptions::filter_height), d.option(Pool2DOptions::filter_width)},
          Strides<Pool2DOptions>(d),
          {1, 1}};
}

Term PoolGradient(D& d) { return d.BeforeActivation(d.option(Pool2DOptions::fused_activation_function)); }

// Shares each result equally among the inputs in its window.
Term ShareOut(D& d, const Term& results) {
  const Windows windows = PoolWindows(d);
  const Slide &y = windows.y(), &x = windows.x();
  if (d.failed()) return results;
  const auto inside = [](const Slide& slide, int64_t position) {
    const int64_t start = position * slide.stride - slide.before();
    return static_cast<float>(Least(start + slide.taps, slide.input) - Most(start, 0));
  };
  std::vector<float> rows, columns;
  for (int64_t row = 0; row < y.output; ++row) rows.push_back(1 / inside(y, row));
  for (int64_t column = 0; column < x.output; ++column) columns.push_back(1 / inside(x, column));
  const Term shares = results * (d.Floats({y.output, 1, 1}, rows) * d.Floats({x.output, 1}, columns));
  if (y.output * x.output == 1 && y.after() >= 0 && x.after() >= 0)
    return d.Op(BROADCAST_TO, {shares, d.ShapeOf(d.x())});
  const Term ones = d.Op(BROADCAST_TO, {d.Float(1), d.Ints({1, y.taps, x.taps, d.Size(d.x(), 3)})});
  return windows.SendBack(DEPTHWISE_CONV_2D, shares, ones);
}

// The first of equal maxima gets the whole gradient, as in TensorFlow.
void MaxPool(D& d) {
  const Windows windows = PoolWindows(d);
  const Slide &y = windows.y(), &x = windows.x();
  constexpr int64_t kMostTaps = 1 << 14;
  if (y.taps * x.taps > kMostTaps) d.Fail(Error(StatusCode::kInvalidArgument, "its window has over 16384 elements"));
  const Term covered = windows.Covered(d.x(), -INFINITY);
  Term unclaimed = PoolGradient(d), total;
  for (int64_t tap = 0; tap < y.taps * x.taps && !d.failed(); ++tap) {
    const int64_t row = tap / x.taps, column = tap % x.taps, below = y.taps - 1 - row, right = x.taps - 1 - column;
    const Term read =
        d.Op(STRIDED_SLICE,
             {covered, d.Ints({0, row, column, 0}), d.Ints({0, y.covered() - below, x.covered() - right, 0}),
              d.Ints({1, y.stride, x.stride, 1})},
             {{"end_mask", 0b1001}});
    const Term wins = read >= d.y();
    const Term claimed = windows.Spread(d.Where(wins, unclaimed), {row, below, column, right});
    total = tap ? total + claimed : claimed;
    if (below || right) unclaimed = d.Where(wins, d.Float(0), unclaimed);
  }
  d.Give(0, windows.Uncovered(total));
}

}  // namespace

GradientFunction WindowGradient(OpCode op) {
  // clang-format off
  switch (op) {
    case CONV_2D: return Conv2d;
    case DEPTHWISE_CONV_2D: return DepthwiseConv2d;
    case TRANSPOSE_CONV: return TransposeConv;
    case MAX_POOL_2D: return MaxPool;
    case AVERAGE_POOL_2D: return [](D& d) { d.Give(0, ShareOut(d, PoolGradient(d))); };
    case L2_POOL_2D: return [](D& d) { d.Give(0, d.x() * ShareOut(d, d.Where(d.y() > 0.0f, PoolGradient(d) / d.y()))); };
    default: return nullptr;
  }
  // clang-format on
}

}  // namespace tailor::graph
