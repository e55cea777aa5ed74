#include "tensorflow_lite/runtime/plan.h"

#include <algorithm>

#include "tensorflow_lite/plan/clock.h"
#include "tensorflow_lite/plan/subnormals.h"

namespace tailor {
namespace {

// Bounds on the branches that are remembered but not in use.
constexpr size_t kSpareSegments = 512;
constexpr size_t kSpareBytes = 64 << 20;

void PointViews(const Segment& segment) {
  for (Value* view : segment.outside_views) PointView(*view);
}

Status RunObserved(Step& step, Environment& environment, StepObserver& observer) {
  const int64_t start = Nanoseconds();
  Status status = step.Run(environment);
  observer.Ran(step, Nanoseconds() - start);
  return status;
}

}  // namespace

Plan::Plan(Environment& environment, int subgraph_index, std::vector<Value*> values, const std::vector<bool>& kept,
           std::span<const Substitute> substitutes)
    : environment_(environment),
      values_(std::move(values)),
      planner_(environment, subgraph_index, values_, kept, substitutes) {}

Status Plan::Start() {
  TAILOR_TRY(Extend(0));
  // An expected shape is a guess. If nothing can follow it, a run will tell whether the real one is any better.
  while (path_.back()->shapes_expected && Advance(path_.size()).ok()) continue;
  return {};
}

Status Plan::Run(StepObserver* observer) {
  const FlushSubnormals flush;
  for (size_t depth = 0;; ++depth) {
    const Segment& segment = *path_[depth];
    PointViews(segment);
    for (const auto& step : segment.program.steps) {
      Status status = observer ? RunObserved(*step, environment_, *observer) : step->Run(environment_);
      if (status.ok()) [[likely]]
        continue;
      return step->nodes.empty() ? std::move(status) : planner_.Blame(std::move(status), step->nodes[0]);
    }
    if (segment.is_last()) return {};
    TAILOR_TRY(Advance(depth + 1));
  }
}

bool Plan::has_effects() const {
  return std::any_of(path_.begin(), path_.end(), [](const Segment* segment) { return segment->has_effects; });
}

size_t Plan::arena_bytes() const {
  size_t bytes = 0;
  for (const auto& segment : segments_) bytes += segment->arena.size();
  return bytes;
}

Status Plan::Extend(size_t depth) {
  auto segment = std::make_unique<Segment>(environment_);
  Segment* previous = depth ? path_[depth - 1] : nullptr;
  TAILOR_TRY(planner_.Plan(previous, *segment));
  PointViews(*segment);
  segment->key = key_;
  if (previous) previous->successors.push_back(segment.get());
  path_.push_back(segment.get());
  segments_.push_back(std::move(segment));
  return {};
}

// Makes path_[depth] the segment for what its predecessor has just computed.
Status Plan::Advance(size_t depth) {
  const Segment& previous = *path_[depth - 1];
  key_.clear();
  for (const Value* value : previous.dynamic_values) {
    key_.push_back(static_cast<char>(value->rank()));
    key_.append(reinterpret_cast<const char*>(value->shape.begin()), value->rank() * sizeof(int32_t));
  }
  if (previous.needed_tensor != kNoTensor) {
    // The segment after this one stands a constant in for the tensor; the computed value is the one that it replaced.
    const Value* needed = depth < path_.size() ? path_[depth]->bindings[0].replaced : values_[previous.needed_tensor];
    key_.append(needed->as<char>(), needed->bytes);
  }
  if (depth < path_.size() && path_[depth]->key == key_) return {};

  for (; path_.size() > depth; path_.pop_back()) planner_.Uninstall(*path_.back());
  for (Segment* successor : previous.successors) {
    if (successor->key != key_) continue;
    planner_.Install(*successor);
    path_.push_back(successor);
    return {};
  }
  const size_t spare = segments_.size() - path_.size();
  if (spare > kSpareSegments || (spare && arena_bytes() > kSpareBytes)) ForgetOtherBranches();
  return Extend(depth);
}

void Plan::ForgetOtherBranches() {
  // Segments are stored in the order made, so those on the path appear in its order.
  size_t depth = 0;
  for (auto& segment : segments_) {
    if (depth < path_.size() && segment.get() == path_[depth]) {
      segment->successors.clear();
      if (++depth < path_.size()) segment->successors.push_back(path_[depth]);
    } else {
      segment.reset();
    }
  }
  std::erase(segments_, nullptr);
}

}  // namespace tailor
