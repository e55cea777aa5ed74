#include "tensorflow_lite/delegate/partition.h"

#include <algorithm>
#include <iterator>
#include <unordered_map>
#include <unordered_set>

#include "tensorflow_lite/delegate/part.h"

namespace tailor::delegate {
namespace {

bool OnDevice(int stage) { return stage % 2 == 1; }

// Gives each step the earliest stage that it can run in. Stages alternate between the CPU and the device.
std::vector<int> AssignStages(const Program& program) {
  struct Access {
    int written = 0, read = 0;
  };
  std::unordered_map<Value*, Access> accesses;
  std::vector<int> stages;
  int earliest = 0, latest = 0;
  for (const auto& step : program.steps) {
    // State has readers and writers that no value shows, so nothing moves across a step that touches it.
    const bool is_barrier =
        step->has_effects || std::ranges::any_of(step->outputs, [](Value* value) { return !value->root()->in_arena; });
    int stage = is_barrier ? latest : earliest;
    for (Value* input : step->inputs) stage = std::max(stage, accesses[input->root()].written);
    for (Value* output : step->outputs) {
      const Access& access = accesses[output->root()];
      stage = std::max({stage, access.written, access.read});
    }
    stage += OnDevice(stage) != (step->As<Candidate>() && !is_barrier);
    for (Value* input : step->inputs) accesses[input->root()].read = std::max(accesses[input->root()].read, stage);
    for (Value* output : step->outputs) accesses[output->root()].written = stage;
    if (is_barrier) earliest = stage;
    latest = std::max(latest, stage);
    stages.push_back(stage);
  }
  return stages;
}

// The values that anything outside the stage that makes them can see.
std::unordered_set<Value*> FindShared(const Program& program, const std::vector<int>& stages) {
  std::unordered_map<Value*, int> first_stage;
  std::unordered_set<Value*> shared;
  for (size_t position = 0; position < stages.size(); ++position) {
    for (const auto* values : {&program.steps[position]->inputs, &program.steps[position]->outputs}) {
      for (Value* value : *values) {
        Value* root = value->root();
        if (root->kept || first_stage.try_emplace(root, stages[position]).first->second != stages[position]) {
          shared.insert(root);
        }
      }
    }
  }
  return shared;
}

Network Join(const Steps& candidates, const std::unordered_set<Value*>& shared) {
  Network network;
  std::unordered_set<Value*> present;
  for (const auto& step : candidates) {
    for (Layer& layer : step->As<Candidate>()->layers) {
      for (Value* input : layer.inputs) {
        if (!input->constant && present.insert(input->root()).second) network.inputs.push_back(input->root());
      }
      present.insert(layer.output);
      if (shared.contains(layer.output)) network.outputs.push_back(layer.output);
      network.layers.push_back(std::move(layer));
    }
  }
  return network;
}

Steps ForCpu(Steps steps) {
  Steps released;
  for (auto& step : steps) {
    if (Candidate* candidate = step->As<Candidate>()) {
      candidate->Release(released);
    } else {
      released.push_back(std::move(step));
    }
  }
  return released;
}

}  // namespace

Status Partition(Program& program, Backend& backend, float tolerance) {
  if (program.steps.empty()) return {};
  const std::vector<int> stages = AssignStages(program);
  const std::unordered_set<Value*> shared = FindShared(program, stages);
  std::vector<Steps> by_stage(std::ranges::max(stages) + 1);
  for (size_t position = 0; position < stages.size(); ++position) {
    by_stage[stages[position]].push_back(std::move(program.steps[position]));
  }
  program.steps.clear();
  for (int stage = 0; stage < static_cast<int>(by_stage.size()); ++stage) {
    const Network network = OnDevice(stage) ? Join(by_stage[stage], shared) : Network();
    Steps steps = ForCpu(std::move(by_stage[stage]));
    if (network.layers.empty()) {
      std::ranges::move(steps, std::back_inserter(program.steps));
      continue;
    }
    std::unique_ptr<Executable> executable;
    TAILOR_TRY(backend.Compile(network, program.environment, executable));
    program.steps.push_back(
        std::make_unique<Part>(backend.name(), network, std::move(executable), std::move(steps), tolerance, program));
  }
  return {};
}

}  // namespace tailor::delegate
