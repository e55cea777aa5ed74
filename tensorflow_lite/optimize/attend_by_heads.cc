// Attention runs for a few heads at a time, so that their scores go from one product through the softmax to the other
// while in cache. The scores of all heads together never exist.
#include <algorithm>

#include "tensorflow_lite/core/arithmetic.h"
#include "tensorflow_lite/optimize/schedule.h"
#include "tensorflow_lite/steps/linear.h"
#include "tensorflow_lite/steps/reduce/softmax.h"

namespace tailor::optimize {
namespace {

constexpr int64_t kCachedBytes = 256 << 10;

// Finishes a part of the scores as the whole would be.
class ShiftedFinisher final : public Finisher {
 public:
  ShiftedFinisher(std::unique_ptr<Finisher> finisher, const int64_t& shift)
      : finisher_(std::move(finisher)), shift_(shift) {}

  Status Prepare(Program& program) override { return finisher_->Prepare(program); }
  void Begin() override {
    if (shift_ == 0) finisher_->Begin();
  }
  void Finish(int64_t first, int64_t count, std::byte* data, int thread) override {
    finisher_->Finish(shift_ + first, count, data, thread);
  }

 private:
  const std::unique_ptr<Finisher> finisher_;
  const int64_t& shift_;
};

// A product of two stacks, made to work on one part of each.
class PartOfProduct {
 public:
  // Takes the step over, and lists its values as the owner's.
  void Take(std::unique_ptr<Step> taken, int64_t parts, Step& owner) {
    step = std::move(taken);
    LinearStep& product = *step->AsLinear();
    product.pairs.resize(product.pairs.size() / parts);
    Value** const slots[] = {&product.inputs[0], &product.inputs[1], &product.outputs[0]};
    for (int i = 0; i < 3; ++i) {
      const Value& whole = *(wholes[i] = *slots[i]);
      const Shape shape = {static_cast<int64_t>(product.pairs.size()), whole.shape[whole.rank() - 2],
                           whole.shape.back()};
      parts_[i] = std::make_unique<Value>(whole.type, shape, whole.quantization);
      *slots[i] = parts_[i].get();
    }
    product.weights = product.inputs[1];
    if (product.finisher) product.finisher = std::make_unique<ShiftedFinisher>(std::move(product.finisher), shift_);
    owner.inputs.insert(owner.inputs.end(), product.inputs.begin() + 2, product.inputs.end());
    InheritNodes(owner, product);
  }

  Status Run(Environment& environment, int64_t part, const Value* scores) {
    for (int i = 0; i < 3; ++i) parts_[i]->data = wholes[i]->data + (wholes[i] == scores ? 0 : part * parts_[i]->bytes);
    shift_ = part * parts_[2]->size();
    return step->Run(environment);
  }

  std::unique_ptr<Step> step;
  Value* wholes[3];  // the left side, the right side and the result

 private:
  std::unique_ptr<Value> parts_[3];
  int64_t shift_ = 0;
};

class AttentionStep final : public Step {
 public:
  AttentionStep(Program& program, int64_t parts, int first, int softmax, int second)
      : Step("attention", {}, {}), parts_(parts), softmax_(std::move(program.steps[softmax])) {
    first_.Take(std::move(program.steps[first]), parts, *this);
    second_.Take(std::move(program.steps[second]), parts, *this);
    InheritNodes(*this, *softmax_);
    const Value& part = *first_.step->outputs[0];
    scores_ = program.NewValue(part.type, part.shape);
    first_.wholes[2] = second_.wholes[0] = softmax_->inputs[0] = softmax_->outputs[0] = scores_;
    softmax_->As<SoftmaxStep>()->axis.outer /= parts;
    inputs.insert(inputs.end(), {first_.wholes[0], first_.wholes[1], second_.wholes[1]});
    outputs = {second_.wholes[2], scores_};
  }

  Status Prepare(Program& program) override {
    for (Step* step : {first_.step.get(), softmax_.get(), second_.step.get()}) {
      TAILOR_TRY(program.Prepare(*step));
      outputs.insert(outputs.end(), step->outputs.begin() + 1, step->outputs.end());
      multiplies += step->multiplies * parts_;
    }
    return {};
  }

  Status Run(Environment& environment) override {
    for (int64_t part = 0; part < parts_; ++part) {
      TAILOR_TRY(first_.Run(environment, part, scores_));
      TAILOR_TRY(softmax_->Run(environment));
      TAILOR_TRY(second_.Run(environment, part, scores_));
    }
    return {};
  }

 private:
  const int64_t parts_;
  const std::unique_ptr<Step> softmax_;
  PartOfProduct first_, second_;
  Value* scores_;
};

// The step at a position, if it multiplies each matrix of one computed stack by the same matrix of another.
LinearStep* ProductAt(Program& program, int position) {
  Step* step = position < 0 ? nullptr : program.steps[position].get();
  if (!step || step->kind != LinearStep::kMatrixProduct || step->has_effects || step->outputs.size() > 1)
    return nullptr;
  LinearStep* product = step->AsLinear();
  if (product->weights->constant || product->inputs[1] != product->weights) return nullptr;
  for (int32_t i = 0; i < static_cast<int32_t>(product->pairs.size()); ++i) {
    if (product->pairs[i].input != i || product->pairs[i].weights != i) return nullptr;
  }
  return product;
}

}  // namespace

void AttendByHeads(Program& program) {
  const Schedule schedule(program);
  for (int position = 0; position < static_cast<int>(program.steps.size()); ++position) {
    const auto* softmax = schedule.At<SoftmaxStep>(position);
    if (!softmax) continue;
    Value *logits = softmax->inputs[0], *weights = softmax->outputs[0];
    const int from = schedule.Writer(logits), to = schedule.OnlyReader(weights);
    const LinearStep *first = ProductAt(program, from), *second = ProductAt(program, to);
    if (!first || !second || logits->bytes < 4 * kCachedBytes || logits->bytes != weights->bytes ||
        schedule.OnlyReader(logits) != position || !schedule.CanDelay(from, to) ||
        !SameMemory(first->output(), logits) || first->pairs.size() != second->pairs.size()) {
      continue;
    }
    const int64_t heads = first->pairs.size();
    const auto is_scores = [&](Value* value) { return value->root() == weights->root(); };
    const auto scores = std::find_if(second->inputs.begin(), second->inputs.end(), is_scores);
    if (scores != second->inputs.begin() || !SameMemory(*scores, weights) || softmax->axis.outer % heads ||
        std::any_of(scores + 1, second->inputs.end(), is_scores)) {
      continue;
    }
    int64_t parts = Least(DivideUp(logits->bytes, kCachedBytes * program.environment.pool.threads()), heads);
    while (heads % parts) ++parts;
    program.steps[to] = std::make_unique<AttentionStep>(program, parts, from, position, to);
  }
}

}  // namespace tailor::optimize
