#include "tensorflow_lite/delegate/registry.h"

#include <algorithm>
#include <iterator>

#include "tensorflow_lite/delegate/candidate.h"
#include "tensorflow_lite/delegate/describe.h"
#include "tensorflow_lite/delegate/partition.h"

namespace tailor::delegate {
namespace {

constexpr uint32_t kFloat = 1u << static_cast<int>(DataType::kFloat32);

struct Extended : Registry {
  static const Extended& Of(const Program& program) {
    return static_cast<const Extended&>(program.environment.registry);
  }

  const Registry* base;
  std::unique_ptr<Backend> backend;
  float tolerance;
  std::vector<LoweringEntry> own_lowerings;
  std::vector<RewriteFunction> own_rewrites;
};

LowerFunction FloatLowering(const Registry& registry, const Node& node) {
  return std::ranges::find_if(registry.lowerings,
                              [&](const LoweringEntry& entry) {
                                const OpEntry& op = registry.ops[entry.op];
                                return entry.selected_types & kFloat && op.code == static_cast<int>(node.op) &&
                                       (!op.custom_name || node.custom_name == op.custom_name);
                              })
      ->lower;
}

// Replaces `steps` by one candidate, if the backend takes all the layers.
bool Offer(std::span<std::unique_ptr<Step>> steps, std::vector<Layer> layers, const Backend& backend) {
  const auto accepts = [&](const Layer& layer) { return backend.Accepts(layer); };
  if (layers.empty() || !std::ranges::all_of(layers, accepts)) return false;
  Steps taken(std::make_move_iterator(steps.begin()), std::make_move_iterator(steps.end()));
  steps[0] = std::make_unique<Candidate>(std::move(taken), std::move(layers));
  return true;
}

Status LowerAndOffer(Lowering& op) {
  const Extended& registry = Extended::Of(op.program);
  Steps& all = op.program.steps;
  const size_t first = all.size();
  TAILOR_TRY(FloatLowering(*registry.base, op.node)(op));
  TAILOR_TRY(op.program.TakeError());
  const auto steps = std::span(all).subspan(first);
  if (steps.empty() || steps.back()->outputs.empty()) return {};
  if (Offer(steps, DescribeNode(op, steps.back()->outputs[0]), *registry.backend)) {
    all.resize(first + 1);
    return {};
  }
  for (auto& step : steps) Offer({&step, 1}, DescribeStep(*step), *registry.backend);
  return {};
}

void MoveToDevice(Program& program) {
  const Extended& registry = Extended::Of(program);
  program.Fail(Partition(program, *registry.backend, registry.tolerance));
}

}  // namespace

std::shared_ptr<const Registry> ExtendRegistry(const Registry& base, Options& options, std::unique_ptr<Backend> backend,
                                               float tolerance) {
  auto registry = std::make_shared<Extended>(Extended{base, &base, std::move(backend), tolerance});
  for (const LoweringEntry& entry : base.lowerings) {
    // The first entry that matches is used.
    if (entry.selected_types & kFloat) registry->own_lowerings.push_back({entry.op, kFloat, LowerAndOffer});
    registry->own_lowerings.push_back(entry);
  }
  registry->own_rewrites = {MoveToDevice};
  if (std::exchange(options.rewrite, true))
    std::ranges::copy(base.rewrites, std::back_inserter(registry->own_rewrites));
  registry->lowerings = registry->own_lowerings;
  registry->rewrites = registry->own_rewrites;
  return registry;
}

}  // namespace tailor::delegate
