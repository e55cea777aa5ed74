// An unrolled recurrent layer multiplies each row of its sequence by the same weights. One product does them all.
#include <algorithm>

#include "tensorflow_lite/optimize/schedule.h"
#include "tensorflow_lite/steps/linear.h"

namespace tailor::optimize {
namespace {

bool StoredAlike(const Value& a, const Value& b) {
  return a.type == b.type && a.bytes == b.bytes && a.scale() == b.scale() && a.zero_point() == b.zero_point();
}

bool ComputeAlike(const LinearStep& a, const LinearStep& b) {
  return a.weights == b.weights && a.bias == b.bias && a.clamp.min == b.clamp.min && a.clamp.max == b.clamp.max &&
         a.columns_last == b.columns_last && StoredAlike(*a.input(), *b.input()) &&
         StoredAlike(*a.output(), *b.output());
}

// The products that read the parts of one value.
struct Stack {
  LinearStep* first;
  int position;
  Value* sequence;
  std::vector<int> by_part;  // positions, or -1
};

void Merge(Program& program, const Stack& stack) {
  const Value &input = *stack.first->input(), &output = *stack.first->output();
  const int64_t columns = output.shape.back(), rows = output.size() / columns, parts = stack.by_part.size();
  Value* results = program.NewValue(output.type, {parts * rows, columns}, output.quantization);
  for (int64_t part = 0; part < parts; ++part) {
    auto& step = program.steps[stack.by_part[part]];
    MakeView(step->outputs[0], results, part * output.bytes);
    if (step.get() == stack.first) continue;
    InheritNodes(*stack.first, *step);
    step.reset();
  }
  stack.first->inputs[0] = ViewLike(program, stack.sequence, input, {parts * rows, input.size() / rows});
  stack.first->outputs[0] = results;
}

}  // namespace

void StackProducts(Program& program) {
  constexpr size_t kMaxStacks = 64;
  const Schedule schedule(program);
  std::vector<Stack> stacks;
  for (int position = 0; position < static_cast<int>(program.steps.size()); ++position) {
    Step& step = *program.steps[position];
    if (step.kind != LinearStep::kFullyConnected || step.has_effects || step.inputs.size() > 1) continue;
    LinearStep& product = *step.AsLinear();
    Value* sequence = product.input()->root();
    const size_t bytes = product.input()->bytes, offset = product.input()->root_offset();
    if (!bytes || bytes == sequence->bytes || sequence->bytes % bytes || offset % bytes ||
        sequence->bytes / bytes > program.steps.size() || sequence->type != product.input()->type ||
        !product.output()->in_arena) {
      continue;
    }
    auto stack = std::find_if(stacks.begin(), stacks.end(), [&](const Stack& other) {
      return other.sequence == sequence && ComputeAlike(*other.first, product);
    });
    if (stack == stacks.end()) {
      if (stacks.size() == kMaxStacks) continue;
      stack = stacks.insert(stack, {&product, position, sequence, std::vector<int>(sequence->bytes / bytes, -1)});
    }
    int& part = stack->by_part[offset / bytes];
    if (part < 0 && schedule.CanDelay(stack->position, position)) part = position;
  }
  for (const Stack& stack : stacks) {
    if (std::find(stack.by_part.begin(), stack.by_part.end(), -1) == stack.by_part.end()) Merge(program, stack);
  }
}

}  // namespace tailor::optimize
