#include "tensorflow_lite/graph/infer.h"

#include <algorithm>

#include "tensorflow_lite/graph/link.h"
#include "tensorflow_lite/runtime/choose_isa.h"
#include "tensorflow_lite/runtime/planner.h"

namespace tailor::graph {
namespace {

// Enough for the paddings of eight axes. Larger results of folding are left for the final plan to compute.
constexpr size_t kLargestValue = 128;

bool HoldsIndices(DataType type) { return type == DataType::kInt32 || type == DataType::kInt64; }

// Plans the one node of an isolated function with no tensor kept, so that its steps are dropped before they cost
// anything.
class Prober {
 public:
  explicit Prober(Environment& environment) : environment_(environment) {}

  // `inputs` are parallel to the operation's. Outputs whose shapes are not known yet are left alone.
  Status Try(const std::vector<Trial>& inputs, std::vector<Trial>& outputs) {
    // Shapes seldom depend on other numbers than indices, and knowing those would have the planner compute the result.
    bool decided = false;
    if (Plan(inputs, false, outputs, decided).ok() && decided) return {};
    return Plan(inputs, true, outputs, decided);
  }

 private:
  Status Plan(const std::vector<Trial>& inputs, bool all_values, std::vector<Trial>& outputs, bool& decided) {
    const Subgraph& subgraph = environment_.model->graph().subgraphs[0];
    const Node& node = subgraph.nodes[0];
    std::vector<std::unique_ptr<Value>> sources;
    std::vector<Value*> values(subgraph.tensors.size());
    for (size_t i = 0; i < inputs.size(); ++i) {
      if (node.inputs[i] == kNoTensor || subgraph.tensors[node.inputs[i]].constant) continue;
      const Tensor& tensor = subgraph.tensors[node.inputs[i]];
      Value& value = *sources.emplace_back(std::make_unique<Value>(tensor.type, inputs[i].shape, &tensor.quantization));
      if (all_values || HoldsIndices(tensor.type) || tensor.type == DataType::kBool) value.constant = inputs[i].value;
      if (value.constant && tensor.type == DataType::kString) value.bytes = value.constant->size();
      values[node.inputs[i]] = &value;
    }
    Segment segment(environment_);
    TAILOR_TRY(Planner(environment_, 0, values, std::vector<bool>(values.size())).Plan(nullptr, segment));
    decided = segment.needed_tensor == kNoTensor;
    for (size_t i = 0; decided && i < outputs.size(); ++i) {
      const Value* value = values[node.outputs[i]];
      const auto& dynamic = segment.dynamic_values;
      const bool is_dynamic = std::find(dynamic.begin(), dynamic.end(), value) != dynamic.end();
      if (is_dynamic && !(value->type == DataType::kString && segment.shapes_expected)) continue;
      const bool keeps_value = value->bytes <= kLargestValue && value->type != DataType::kResource;
      outputs[i] = {true, value->shape, keeps_value ? value->constant : nullptr};
    }
    return {};
  }

  Environment& environment_;
};

// No trial size suited the op. If it only needs its inputs to agree with each other, and they do not for any size that
// one of them has, then they never will.
bool NeverFits(Prober& prober, const Operation& operation, std::vector<Trial>& outputs) {
  std::vector<int32_t> sizes;
  std::vector<Trial> inputs;
  for (const Ref& input : operation.inputs) {
    inputs.push_back(input ? Trial{true, input->tensor.shape} : Trial());
    if (!input) continue;
    if (!input->has_rank() || (HoldsIndices(input->tensor.type) && input->trial(0).value)) return false;
    sizes.insert(sizes.end(), input->tensor.shape.begin(), input->tensor.shape.end());
  }
  std::sort(sizes.begin(), sizes.end());
  sizes.erase(std::unique(sizes.begin(), sizes.end()), sizes.end());
  int most_free = 0;
  for (int32_t size : sizes) {
    for (size_t i = 0; i < inputs.size(); ++i) {
      int free = 0;
      for (int axis = 0; axis < inputs[i].shape.rank(); ++axis) {
        if (operation.inputs[i]->tensor.signature[axis] >= 0) continue;
        inputs[i].shape.Set(axis, size);
        most_free = std::max(most_free, ++free);
      }
    }
    if (prober.Try(inputs, outputs).ok()) return false;
  }
  return most_free == 1 && inputs.size() > 1 && operation.op->callees.empty();
}

}  // namespace

Status InferShapes(Operation& operation, const std::vector<Result>& results) {
  FunctionRef isolated;
  TAILOR_TRY(Isolate(operation.op, operation.inputs, results, operation.source, isolated));
  Graph graph;
  std::vector<SubgraphExtras> extras;
  Linker linker(true);
  linker.Add(*isolated);
  TAILOR_TRY(linker.Link(graph, extras));
  kernels::Isa isa;
  TAILOR_TRY(ChooseIsa(isa));
  Environment environment(Model::FromGraph(std::move(graph)), SelectedOps(), {.rewrite = false}, isa);
  Prober prober(environment);

  const Refs& symbols = operation.inputs;
  const bool varies =
      std::any_of(symbols.begin(), symbols.end(), [](const Ref& input) { return input && input->varies(); });
  std::vector<std::vector<Trial>> outputs(varies ? kNumTrials : 1, std::vector<Trial>(results.size()));
  Status failure;
  bool succeeded = false;
  for (size_t index = 0; index < outputs.size(); ++index) {
    std::vector<Trial> inputs;
    for (const Ref& input : symbols) inputs.push_back(input ? input->trial(index) : Trial{true});
    if (!std::all_of(inputs.begin(), inputs.end(), [](const Trial& input) { return input.known; })) continue;
    Status status = prober.Try(inputs, outputs[index]);
    // An op that this build lacks may still be carried from one file to another.
    const bool is_carried = operation.op->file || operation.op->node.op == OpCode::CUSTOM;
    if (status.code() == StatusCode::kMissingOps && !is_carried) return status;
    succeeded |= status.ok() || status.code() == StatusCode::kMissingOps;
    if (failure.ok()) failure = std::move(status);
  }
  if (!succeeded && !failure.ok() && (!varies || NeverFits(prober, operation, outputs[0]))) {
    return Status(StatusCode::kInvalidArgument, failure.message());
  }
  for (size_t position = 0; position < results.size(); ++position) {
    std::vector<Trial> trials;
    for (std::vector<Trial>& trial : outputs) trials.push_back(std::move(trial[position]));
    operation.outputs[position].Conclude(std::move(trials));
  }
  return {};
}

}  // namespace tailor::graph
