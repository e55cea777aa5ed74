#include "tensorflow_lite/delegate/describe.h"

#include <algorithm>
#include <optional>
#include <string_view>

#include "tensorflow_lite/ops/common/checks.h"
#include "tensorflow_lite/ops/math/elementwise.h"
#include "tensorflow_lite/steps/linear.h"

namespace tailor::delegate {
namespace {

using Layers = std::vector<Layer>;

// A delegate is a library apart from the core, so equal kinds have different addresses.
bool Is(const Step& step, std::string_view kind) { return step.kind == kind; }

bool FitsDevice(Value* value) {
  const auto fits = [](const Value* it) {
    return it->type == DataType::kFloat32 && it->size() > 0 && it->size() <= kMaxElements &&
           it->bytes == it->size() * sizeof(float);
  };
  return fits(value) && fits(value->root());
}

Layers IfAllFit(Layers layers) {
  for (const Layer& layer : layers) {
    if (!layer.output->in_arena || !FitsDevice(layer.output) || !std::ranges::all_of(layer.inputs, FitsDevice)) {
      return {};
    }
  }
  return layers;
}

bool FitsDevice(const Window& window, const Shape& output) {
  const auto fits = [](const WindowAxis& axis, int64_t outputs) {
    return axis.padding >= 0 && outputs * axis.stride + int64_t{axis.size} * axis.dilation <= kMaxElements;
  };
  return fits(window.y, output[1]) && fits(window.x, output[2]);
}

Shape StackOf(const Shape& matrices) {
  Shape stack;
  for (int axis = 0; axis < matrices.rank() - 2; ++axis) stack.Append(matrices[axis]);
  return stack;
}

Layers DescribeLinear(const LinearStep& step) {
  Layer layer{Map{}, {step.input(), step.weights}, step.output(), step.clamp};
  if (step.bias) layer.inputs.push_back(step.bias);
  if (step.finisher || step.outputs.size() != 1 || IfAllFit({layer}).empty()) return {};
  const Shape &input = step.input()->shape, &weights = step.weights->shape, &output = step.output()->shape;
  const bool depthwise = Is(step, LinearStep::kDepthwise), stacked = Is(step, LinearStep::kMatrixProduct);
  if (depthwise || Is(step, LinearStep::kConvolution)) {
    if (!FitsDevice(step.window, output)) return {};
    const int depth = depthwise ? 1 : weights[step.columns_last ? 2 : 3];
    layer.work = Convolution{step.window, input[3] / depth, depthwise || step.columns_last};
  } else if (stacked || Is(step, LinearStep::kFullyConnected)) {
    const int last = weights.back(), other = weights[weights.rank() - 2];
    const int depth = step.columns_last ? other : last, columns = step.columns_last ? last : other;
    layer.work = stacked ? Product{input[input.rank() - 2], depth,          columns, step.columns_last, StackOf(input),
                                   StackOf(weights),        StackOf(output)}
                         : Product{static_cast<int>(input.size() / depth), depth, columns, step.columns_last};
  } else {
    return {};
  }
  return {layer};
}

std::optional<Function> FunctionOf(const Node& node) {
  using enum Function;
  static constexpr std::pair<OpCode, Function> kFunctions[] = {
      {OpCode::ABS, kAbs},
      {OpCode::ADD, kAdd},
      {OpCode::COS, kCos},
      {OpCode::DIV, kDivide},
      {OpCode::ELU, kElu},
      {OpCode::EXP, kExp},
      {OpCode::HARD_SWISH, kHardSwish},
      {OpCode::LOG, kLog},
      {OpCode::LOGISTIC, kLogistic},
      {OpCode::MAXIMUM, kMaximum},
      {OpCode::MINIMUM, kMinimum},
      {OpCode::MUL, kMultiply},
      {OpCode::NEG, kNegate},
      {OpCode::POW, kPower},
      {OpCode::PRELU, kPrelu},
      {OpCode::RSQRT, kRsqrt},
      {OpCode::SIN, kSin},
      {OpCode::SQRT, kSqrt},
      {OpCode::SQUARE, kSquare},
      {OpCode::SQUARED_DIFFERENCE, kSquaredDifference},
      {OpCode::SUB, kSubtract},
      {OpCode::TANH, kTanh},
  };
  if (node.op == OpCode::GELU) return node.option(GeluOptions::approximate) ? kGeluByTanh : kGelu;
  for (const auto& [op, function] : kFunctions) {
    if (op == node.op) return function;
  }
  return std::nullopt;
}

// Describes one node, whose first input is `input_`.
class Describer {
 public:
  Describer(Lowering& op, Value* output) : op_(op), input_(op.input(0)), output_(output) {}

  Layers Describe() && {
    if (!input_ || !FitsDevice(input_) || !FitsDevice(output_) || !Dispatch().ok() || layers_.empty()) return {};
    layers_.back().output = output_;
    return IfAllFit(std::move(layers_));
  }

 private:
  Status Dispatch() {
    switch (op_.node.op) {
      case OpCode::AVERAGE_POOL_2D:
        return AddPool(Combine::kMean);
      case OpCode::MAX_POOL_2D:
        return AddPool(Combine::kMaximum);
      case OpCode::RESIZE_BILINEAR:
        return AddResize<ResizeBilinearOptions>(true);
      case OpCode::RESIZE_NEAREST_NEIGHBOR:
        return AddResize<ResizeNearestNeighborOptions>(false);
      case OpCode::SUM:
        return AddReduction(Combine::kSum);
      case OpCode::MEAN:
        return AddReduction(Combine::kMean);
      case OpCode::REDUCE_MAX:
        return AddReduction(Combine::kMaximum);
      case OpCode::REDUCE_MIN:
        return AddReduction(Combine::kMinimum);
      case OpCode::SOFTMAX:
      case OpCode::LOG_SOFTMAX:
      case OpCode::L2_NORMALIZATION:
        if (input_->rank()) AddRowFunction();
        return {};
      default:
        return AddElementwise();
    }
  }

  Value* Add(decltype(Layer::work) work, std::vector<Value*> inputs, const Shape& shape, Clamp clamp = {}) {
    layers_.push_back({std::move(work), std::move(inputs), op_.program.NewValue(DataType::kFloat32, shape), clamp});
    return layers_.back().output;
  }

  // The result has the shape of `a`.
  Value* Apply(Function function, Value* a, Value* b = nullptr, Clamp clamp = {}) {
    return Add(Map{function}, b ? std::vector{a, b} : std::vector{a}, a->shape, clamp);
  }

  Value* Scalar(float number) { return op_.program.NewConstant(DataType::kFloat32, {}, &number); }

  Value* ReduceRows(Combine combine, Value* value) {
    Shape shape = value->shape;
    shape.Set(shape.rank() - 1, 1);
    return Add(Reduce{combine, 1u << (shape.rank() - 1)}, {value}, shape);
  }

  Status AddElementwise() {
    Clamp clamp;
    if (ops::IsRelu(op_.node.op, clamp)) {
      Apply(Function::kIdentity, input_, nullptr, clamp);
    } else if (op_.node.op == OpCode::LEAKY_RELU) {
      Apply(Function::kPrelu, input_, Scalar(op_.option(LeakyReluOptions::alpha)));
    } else if (op_.node.op == OpCode::ADD_N) {
      Value* sum = input_;
      for (int i = 1; i < op_.num_inputs(); ++i) sum = Apply(Function::kAdd, sum, op_.input(i));
    } else if (const std::optional<Function> function = FunctionOf(op_.node)) {
      TAILOR_TRY(ops::FusedClamp(ops::ActivationOf(op_.node), *output_, clamp));
      Apply(*function, input_, *function >= Function::kAdd ? op_.input(1) : nullptr, clamp);
    }
    return {};
  }

  void AddRowFunction() {
    using enum Function;
    if (op_.node.op == OpCode::L2_NORMALIZATION) {
      Value* squares = ReduceRows(Combine::kSum, Apply(kSquare, input_));
      Apply(kDivide, input_, Apply(kSqrt, squares, nullptr, {.min = 1e-6f}));
      return;
    }
    const bool is_log = op_.node.op == OpCode::LOG_SOFTMAX;
    const float beta = is_log ? 1 : op_.option(SoftmaxOptions::beta);
    Value* shifted = Apply(kSubtract, input_, ReduceRows(beta < 0 ? Combine::kMinimum : Combine::kMaximum, input_));
    Value* powers = Apply(kExp, beta == 1 ? shifted : Apply(kMultiply, shifted, Scalar(beta)));
    Value* sums = ReduceRows(Combine::kSum, powers);
    is_log ? Apply(kSubtract, shifted, Apply(kLog, sums)) : Apply(kDivide, powers, sums);
  }

  Status AddReduction(Combine combine) {
    std::vector<int64_t> axes;
    TAILOR_TRY(op_.KnownIntegers(1, axes));
    Reduce reduce{combine, 0};
    for (int64_t given : axes) {
      int axis;
      TAILOR_TRY(ops::ResolveAxis(given, input_->rank(), axis));
      reduce.axes |= 1u << axis;
    }
    Add(reduce, {input_}, output_->shape);
    return {};
  }

  Status AddPool(Combine combine) {
    Window window{{op_.option(Pool2DOptions::filter_height), op_.option(Pool2DOptions::stride_h)},
                  {op_.option(Pool2DOptions::filter_width), op_.option(Pool2DOptions::stride_w)}};
    int length;
    Clamp clamp;
    TAILOR_TRY(ops::ResolveWindow(op_.option(Pool2DOptions::padding), input_->shape[1], window.y, length));
    TAILOR_TRY(ops::ResolveWindow(op_.option(Pool2DOptions::padding), input_->shape[2], window.x, length));
    TAILOR_TRY(ops::FusedClamp(op_.option(Pool2DOptions::fused_activation_function), *output_, clamp));
    const bool is_global = output_->rank() == 4 && output_->shape.Product(1, 3) == 1 &&
                           window.y.size - window.y.padding >= input_->shape[1] &&
                           window.x.size - window.x.padding >= input_->shape[2];
    if (is_global) {
      Add(Reduce{combine, 0b0110}, {input_}, output_->shape, clamp);
    } else if (FitsDevice(window, output_->shape)) {
      Add(Pool{combine, window}, {input_}, output_->shape, clamp);
    }
    return {};
  }

  template <class Options>
  Status AddResize(bool bilinear) {
    const auto along = [&](int axis) {
      return Interpolation{input_->shape[axis], output_->shape[axis], op_.option(Options::align_corners),
                           op_.option(Options::half_pixel_centers)};
    };
    Add(Resize{bilinear, along(1), along(2)}, {input_}, output_->shape);
    return {};
  }

  Lowering& op_;
  Value* const input_;
  Value* const output_;
  Layers layers_;
};

}  // namespace

Layers DescribeStep(Step& step) {
  if (const LinearStep* linear = step.AsLinear()) return DescribeLinear(*linear);
  if (!Is(step, CopyStep::kKind)) return {};
  const std::vector<Piece>& pieces = static_cast<CopyStep&>(step).pieces;
  if (std::ranges::any_of(pieces, [](const Piece& piece) { return piece.axes.size() > kMaxRank; })) return {};
  return IfAllFit({{Copy{pieces}, step.inputs, step.outputs[0]}});
}

Layers DescribeNode(Lowering& op, Value* output) { return Describer(op, output).Describe(); }

}  // namespace tailor::delegate
