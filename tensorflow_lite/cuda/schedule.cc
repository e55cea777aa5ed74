#include "tensorflow_lite/cuda/schedule.h"

#include "tensorflow_lite/core/arithmetic.h"
#include "tensorflow_lite/runtime/arena.h"

namespace tailor::cuda {
namespace {

static_assert(Walk::kMaxAxes >= kMaxRank);

// A convolution with no more multiplies than this for each result is quicker in one launch than in three.
constexpr int64_t kDirectDepth = 32;
// The most elements that one thread combines in a long reduction.
constexpr int64_t kReducedByThread = 64;

class Enqueuer final : public Step {
 public:
  Enqueuer(std::vector<Value*> inputs, Value* output, std::function<Status()> enqueue)
      : Step("launch", std::move(inputs), {output}), enqueue_(std::move(enqueue)) {}
  Status Run(Environment&) override { return enqueue_(); }

 private:
  std::function<Status()> enqueue_;
};

Image ImageOf(const Value* value) { return {value->shape[1], value->shape[2], value->shape[3]}; }

// How many turns of a walk lie at one distance from each other.
int64_t EvenTurns(const Walk& walk) { return walk.rank ? walk.counts[0] : 1; }

}  // namespace

bool CanSchedule(const delegate::Layer& layer, bool has_blas) {
  struct {
    bool operator()(const delegate::Convolution&) const { return FindLauncher(KernelId::kConvolve); }
    bool operator()(const delegate::Product&) const { return has_blas; }
    bool operator()(const delegate::Map&) const { return true; }
    bool operator()(const delegate::Copy&) const { return FindLauncher(KernelId::kCopy); }
    bool operator()(const delegate::Pool&) const { return FindLauncher(KernelId::kPool); }
    bool operator()(const delegate::Resize&) const { return FindLauncher(KernelId::kResize); }
    bool operator()(const delegate::Reduce&) const { return FindLauncher(KernelId::kReduce); }
    bool has_blas;
  } is_built{has_blas};
  return std::visit(is_built, layer.work);
}

Status Schedule::Build(const delegate::Network& network, const std::vector<std::byte*>& ports,
                       std::vector<Device::Memory>& memory) {
  auto port = ports.begin();
  for (const auto* values : {&network.inputs, &network.outputs}) {
    for (Value* value : *values) on_device_[value] = Placed(*value, *port++);
  }
  for (const Fused& fused : Fuse(network)) {
    std::visit([&](const auto& work) { Add(work, fused); }, fused.layer->work);
  }
  TAILOR_TRY(program_.TakeError());
  TAILOR_TRY(PlaceArena());
  memory = std::move(memory_);
  return {};
}

Status Schedule::Enqueue() {
  for (const auto& step : program_.steps) TAILOR_TRY(step->Run(program_.environment));
  return {};
}

Value* Schedule::Placed(const Value& like, std::byte* address) {
  Value* value = Temporary(like.size());
  value->in_arena = false;
  value->data = address;
  return value;
}

Value* Schedule::OnDevice(Value* value) {
  Value*& found = on_device_[value];
  if (found) return found;
  if (value->constant) {
    program_.Fail(stream_.device().Upload(value->constant, stream_.get(), memory_.emplace_back()));
    return found = Placed(*value, memory_.back().get());
  }
  if (!value->base) return found = Temporary(value->size());
  return found = program_.NewView(OnDevice(value->root()), {value->size()}, value->root_offset());
}

// The CPU's arena planner lays the values out in host memory that is never touched; the offsets carry over.
Status Schedule::PlaceArena() {
  Buffer layout;
  TAILOR_TRY(LayOutArena(program_, layout));
  TAILOR_TRY(stream_.device().Allocate(Most(layout.size(), 1), memory_.emplace_back()));
  for (const auto& value : program_.values) {
    if (value->in_arena) value->data = memory_.back().get() + (value->data - layout.data());
  }
  for (const auto& value : program_.values) {
    if (value->base) value->data = value->root()->data + value->root_offset();
  }
  return {};
}

void Schedule::Emit(std::vector<Value*> inputs, Value* output, std::function<Status()> enqueue) {
  std::erase(inputs, nullptr);
  program_.steps.push_back(std::make_unique<Enqueuer>(std::move(inputs), output, std::move(enqueue)));
}

template <class Kernel>
Status Schedule::Launch(const Kernel& kernel, int64_t count) const {
  return Check(FindLauncher(Kernel::kId)(&kernel, static_cast<uint32_t>(count), stream_.get()), "launch a kernel");
}

template <class Kernel>
void Schedule::EmitFinished(Kernel kernel, Value* input, const Fused& fused, Value* output, Value* weights) {
  std::vector<Value*> operands;
  for (const Fused::Operand& operand : fused.terms) {
    kernel.finish.terms[kernel.finish.count++] = operand.term;
    operands.push_back(operand.value ? OnDevice(operand.value) : nullptr);
  }
  std::vector<Value*> inputs = operands;
  inputs.insert(inputs.end(), {input, weights});
  Emit(std::move(inputs), output, [=, this]() mutable {
    kernel.input = input->as<float>();
    if constexpr (Kernel::kId == KernelId::kConvolve) kernel.weights = weights->as<float>();
    kernel.finish.output = output->as<float>();
    for (size_t i = 0; i < operands.size(); ++i) {
      if (operands[i]) kernel.finish.terms[i].operand = operands[i]->as<float>();
    }
    return Launch(kernel, output->size());
  });
}

void Schedule::EmitProducts(const delegate::Product& product, Value* left, const Fused& fused) {
  Value *right = OnDevice(fused.layer->inputs[1]), *output = OnDevice(fused.output);
  Emit({left, right}, output, [=, this]() -> Status {
    // One call takes matrices at even distances, so a stack that broadcasts along only some axes needs several.
    const Walk lefts = Broadcasting(product.left_stack, product.stack);
    const Walk rights = Broadcasting(product.right_stack, product.stack);
    const int64_t left_size = int64_t{product.rows} * product.depth;
    const int64_t right_size = int64_t{product.depth} * product.columns;
    const int count = static_cast<int>(Least(EvenTurns(lefts), EvenTurns(rights)));
    for (int64_t first = 0; first < product.stack.size(); first += count) {
      TAILOR_TRY(blas_->Enqueue({.left = left->as<float>() + lefts.At(first) * left_size,
                                 .right = right->as<float>() + rights.At(first) * right_size,
                                 .output = output->as<float>() + first * product.rows * product.columns,
                                 .rows = product.rows,
                                 .depth = product.depth,
                                 .columns = product.columns,
                                 .columns_last = product.columns_last,
                                 .count = count,
                                 .left_stride = lefts.strides[0] * left_size,
                                 .right_stride = rights.strides[0] * right_size}));
    }
    return {};
  });
  if (fused.terms.empty()) return;
  EmitFinished(MapKernel{.walk = Broadcasting(output->shape, output->shape)}, output, fused, output);
}

void Schedule::Add(const delegate::Convolution& convolution, const Fused& fused) {
  const delegate::Layer& layer = *fused.layer;
  const Image from = ImageOf(layer.inputs[0]), to = ImageOf(layer.output);
  const Window& window = convolution.window;
  const int depth = static_cast<int>(layer.inputs[1]->size() / to.channels);
  const int rows = static_cast<int>(layer.output->size() / to.channels);
  Value* input = OnDevice(layer.inputs[0]);
  const bool is_pointwise = window.y.size * window.x.size == 1 && window.y.stride == 1 && window.x.stride == 1 &&
                            window.y.padding == 0 && window.x.padding == 0 && to.height == from.height &&
                            to.width == from.width;
  const bool can_unfold =
      FindLauncher(KernelId::kUnfold) && depth > kDirectDepth && int64_t{rows} * depth <= delegate::kMaxElements;
  if (convolution.groups > 1 || !blas_ || !(is_pointwise || can_unfold)) {
    const ConvolveKernel kernel{.from = from,
                                .to = to,
                                .window = window,
                                .depth = from.channels / convolution.groups,
                                .group_channels = to.channels / convolution.groups,
                                .channel_stride = convolution.columns_last ? 1 : depth,
                                .depth_stride = convolution.columns_last ? to.channels : 1};
    return EmitFinished(kernel, input, fused, OnDevice(fused.output), OnDevice(layer.inputs[1]));
  }
  Value* matrix = is_pointwise ? input : Temporary(int64_t{rows} * depth);
  if (!is_pointwise) {
    Emit({input}, matrix, [=, this] {
      return Launch(UnfoldKernel{input->as<float>(), matrix->as<float>(), from, {to.height, to.width, depth}, window},
                    matrix->size());
    });
  }
  EmitProducts({rows, depth, to.channels, convolution.columns_last}, matrix, fused);
}

void Schedule::Add(const delegate::Product& product, const Fused& fused) {
  EmitProducts(product, OnDevice(fused.layer->inputs[0]), fused);
}

void Schedule::Add(const delegate::Map&, const Fused& fused) {
  Value* input = fused.layer->inputs[0];
  EmitFinished(MapKernel{.walk = Broadcasting(input->shape, fused.layer->output->shape)}, OnDevice(input), fused,
               OnDevice(fused.output));
}

void Schedule::Add(const delegate::Copy& copy, const Fused& fused) {
  Value* output = OnDevice(fused.output);
  for (size_t first = 0; first < copy.pieces.size(); first += CopyKernel::kMaxPieces) {
    const size_t count = Least(copy.pieces.size() - first, CopyKernel::kMaxPieces);
    const std::vector<Piece> pieces(&copy.pieces[first], &copy.pieces[first] + count);
    std::vector<Value*> sources;
    for (size_t i = 0; i < count; ++i) sources.push_back(OnDevice(fused.layer->inputs[first + i]));
    Emit(sources, output, [=, this] {
      CopyKernel kernel{};
      int64_t total = 0;
      for (size_t i = 0; i < count; ++i) {
        CopyKernel::Piece& piece = kernel.pieces[i];
        piece = {sources[i]->as<float>() + pieces[i].from, output->as<float>() + pieces[i].to,
                 static_cast<uint32_t>(pieces[i].size())};
        for (auto axis = pieces[i].axes.rbegin(); axis != pieces[i].axes.rend(); ++axis) {
          piece.from.Surround(axis->count, axis->from);
          piece.to.Surround(axis->count, axis->to);
        }
        total += piece.size;
      }
      return Launch(kernel, total);
    });
  }
}

void Schedule::Add(const delegate::Pool& pool, const Fused& fused) {
  Value* input = fused.layer->inputs[0];
  EmitFinished(PoolKernel{nullptr, ImageOf(input), ImageOf(fused.layer->output), pool.window, pool.combine},
               OnDevice(input), fused, OnDevice(fused.output));
}

void Schedule::Add(const delegate::Resize& resize, const Fused& fused) {
  Value* input = fused.layer->inputs[0];
  EmitFinished(ResizeKernel{nullptr, ImageOf(input), ImageOf(fused.layer->output), resize.y, resize.x, resize.bilinear},
               OnDevice(input), fused, OnDevice(fused.output));
}

void Schedule::Add(const delegate::Reduce& reduce, const Fused& fused) {
  const Shape& shape = fused.layer->inputs[0]->shape;
  const int64_t results = fused.output->size(), length = shape.size() / results;
  ReduceKernel kernel{.length = static_cast<uint32_t>(length), .combine = reduce.combine};
  for (int axis = shape.rank() - 1; axis >= 0; --axis) {
    (reduce.axes >> axis & 1 ? kernel.reduced : kernel.kept)
        .Surround(shape[axis], shape.Product(axis + 1, shape.rank()));
  }
  kernel.inner = kernel.kept.strides[0] == 1 ? kernel.kept.counts[0] : 1;
  Value* input = OnDevice(fused.layer->inputs[0]);
  while ((kernel.parts = DivideUp(kernel.length, kReducedByThread)) > 1) {
    kernel.count = 1;
    Value* parts = Temporary(results * kernel.parts);
    EmitFinished(kernel, std::exchange(input, parts), Fused{}, parts);
    kernel.length = kernel.parts;
    kernel.kept = kernel.reduced = {};
    kernel.kept.Surround(kernel.inner, 1);
    kernel.kept.Surround(results / kernel.inner, int64_t{kernel.length} * kernel.inner);
    kernel.reduced.Surround(kernel.length, kernel.inner);
  }
  kernel.count = static_cast<int>(length);
  EmitFinished(kernel, input, fused, OnDevice(fused.output));
}

}  // namespace tailor::cuda
