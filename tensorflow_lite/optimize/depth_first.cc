// Chains of pointwise and depthwise convolutions whose tensors outgrow the cache, as in inverted residual blocks, run
// strip by strip.
#include <algorithm>

#include "tensorflow_lite/core/arithmetic.h"
#include "tensorflow_lite/optimize/schedule.h"
#include "tensorflow_lite/steps/strips.h"

namespace tailor::optimize {
namespace {

constexpr size_t kLeastBytes = 384 << 10;       // a smaller tensor stays in cache as it is
constexpr size_t kMostWeightBytes = 512 << 10;  // each strip reads them all
constexpr size_t kMostSteps = 8;
constexpr int64_t kLongestReach = 32;
constexpr int64_t kRowsForEachRepeat = 7;

bool IsPointwise(const LinearStep& step) {
  const auto is_identity = [](const WindowAxis& axis) { return axis.size == 1 && axis.stride == 1 && !axis.padding; };
  return is_identity(step.window.y) && is_identity(step.window.x) && step.input()->shape[1] == step.output()->shape[1];
}

LinearStep* RowStepAt(Program& program, int position) {
  Step* step = position < 0 ? nullptr : program.steps[position].get();
  LinearStep* linear = step && !step->has_effects ? step->AsLinear() : nullptr;
  return linear && linear->CanRunRows() ? linear : nullptr;
}

// The position of the step that can take the output of the one at `position` in strips, or -1.
int NextInChain(Program& program, const Schedule& schedule, int position) {
  const LinearStep& step = *program.steps[position]->AsLinear();
  Value* link = step.output();
  const int next = schedule.OnlyReader(link);
  const LinearStep* reader = RowStepAt(program, next);
  if (!reader || step.outputs.size() > 1 || !SameMemory(link, link->root())) return -1;
  if (!SameMemory(reader->input(), link) || reader->input()->shape != link->shape) return -1;
  if (std::ranges::count(reader->inputs, link->root(), &Value::root) > 1) return -1;
  return reader->kind == LinearStep::kDepthwise || IsPointwise(*reader) ? next : -1;
}

// `overlap` is how many rows of its output the chain's first step computes twice where two threads meet.
bool Pays(const LinearStep& first, const LinearStep& reader, int64_t overlap, int threads) {
  const bool shares_out = reader.output()->shape[0] % threads == 0;
  if (!shares_out && overlap * (threads - 1) * kRowsForEachRepeat > first.output()->shape[1]) return false;
  // Threads also gain by not waiting for each other, and by keeping their rows to themselves.
  return reader.input()->bytes >= kLeastBytes ||
         (threads > 1 && (shares_out || reader.output()->shape[1] >= 3 * threads));
}

}  // namespace

void RunDepthFirst(Program& program) {
  const Schedule schedule(program);
  for (int position = 0; position < static_cast<int>(program.steps.size()); ++position) {
    const LinearStep* first = RowStepAt(program, position);
    if (!first) continue;
    std::vector<int> members = {position};
    size_t weight_bytes = first->weights->bytes;
    for (int64_t overlap = 0, stride = 1; members.size() < kMostSteps;) {
      const int next = NextInChain(program, schedule, members.back());
      if (next < 0) break;
      const LinearStep& reader = *program.steps[next]->AsLinear();
      const WindowAxis& y = reader.window.y;
      if (y.stride > kLongestReach || int64_t{y.size} * y.dilation > kLongestReach) break;
      overlap += stride * Most(0, (y.size - 1) * y.dilation + 1 - y.stride);
      stride *= y.stride;
      weight_bytes += reader.weights->bytes;
      if (weight_bytes > kMostWeightBytes || !Pays(*first, reader, overlap, program.environment.pool.threads())) break;
      if (!std::ranges::all_of(members, [&](int member) { return schedule.CanDelay(member, next); })) break;
      members.push_back(next);
    }
    if (members.size() < 2) continue;
    std::vector<std::unique_ptr<LinearStep>> chain;
    for (int member : members) chain.emplace_back(program.steps[member].release()->AsLinear());
    program.steps[members.back()] = RunInStrips(std::move(chain));
  }
}

}  // namespace tailor::optimize
