#include "tensorflow_lite/delegate/part.h"

#include <algorithm>
#include <cmath>
#include <unordered_map>

namespace tailor::delegate {
namespace {

// Outputs are judged as if they reached this size, since a result that cancels to zero is all rounding.
constexpr float kLeastMagnitude = 1e-2f;

int64_t MultipliesOf(const Layer& layer) {
  if (const auto* product = std::get_if<Product>(&layer.work)) return layer.output->size() * product->depth;
  if (!std::holds_alternative<Convolution>(layer.work)) return 0;
  return layer.output->size() * (layer.inputs[1]->size() / layer.output->shape.back());
}

}  // namespace

Part::Part(const char* device, const Network& network, std::unique_ptr<Executable> executable, Steps reference,
           float tolerance, Program& program)
    : Step(device, network.inputs, network.outputs),
      executable_(std::move(executable)),
      reference_(std::move(reference)),
      tolerance_(tolerance),
      program_(program) {
  for (const Layer& layer : network.layers) multiplies += MultipliesOf(layer);
  for (const auto& step : reference_) nodes.insert(nodes.end(), step->nodes.begin(), step->nodes.end());
  std::ranges::sort(nodes);
  nodes.erase(std::unique(nodes.begin(), nodes.end()), nodes.end());
}

Status Part::Run(Environment& environment) {
  for (size_t i = 0; i < inputs.size(); ++i) std::memcpy(executable_->input(i), inputs[i]->data, inputs[i]->bytes);
  TAILOR_TRY(executable_->Run());
  if (!reference_.empty()) {
    TAILOR_TRY(RunReference(environment));
    for (size_t i = 0; i < outputs.size(); ++i) TAILOR_TRY(Compare(i));
    reference_.clear();
  }
  for (size_t i = 0; i < outputs.size(); ++i) std::memcpy(outputs[i]->data, executable_->output(i), outputs[i]->bytes);
  return {};
}

// The values within the part have no place in the arena, so each has memory of its own for as long as it is needed.
Status Part::RunReference(Environment& environment) {
  for (; prepared_ < reference_.size(); ++prepared_) TAILOR_TRY(program_.Prepare(*reference_[prepared_]));
  struct Temporary {
    Buffer memory;
    const Step* last_user = nullptr;
  };
  std::unordered_map<Value*, Temporary> temporaries;
  std::unordered_map<Value*, std::byte*> borders;
  for (const auto* values : {&inputs, &outputs}) {
    for (Value* value : *values) borders[value->root()] = value->data - value->root_offset();
  }
  const auto values_of = [](const Step& step) {
    std::vector<Value*> values = step.inputs;
    values.insert(values.end(), step.outputs.begin(), step.outputs.end());
    std::erase_if(values, [](Value* value) { return value->constant != nullptr; });
    return values;
  };
  for (const auto& step : reference_) {
    for (Value* value : values_of(*step)) temporaries[value->root()].last_user = step.get();
  }
  for (const auto& step : reference_) {
    const std::vector<Value*> values = values_of(*step);
    for (Value* value : values) {
      Value* root = value->root();
      Buffer& memory = temporaries[root].memory;
      if (!borders.contains(root) && !memory.data()) TAILOR_TRY(memory.AllocateZeroed(root->bytes));
      value->data = (memory.data() ? memory.data() : borders[root]) + value->root_offset();
    }
    TAILOR_TRY(step->Run(environment));
    for (Value* value : values) {
      if (Temporary& temporary = temporaries[value->root()]; temporary.last_user == step.get()) temporary.memory = {};
    }
  }
  return {};
}

Status Part::Compare(size_t position) const {
  const Value& output = *outputs[position];
  const float *expected = output.as<float>(), *actual = executable_->output(position);
  float magnitude = kLeastMagnitude;
  for (int64_t i = 0; i < output.size(); ++i) {
    if (std::isfinite(expected[i])) magnitude = std::max(magnitude, std::fabs(expected[i]));
  }
  for (int64_t i = 0; i < output.size(); ++i) {
    TAILOR_REQUIRE(!std::isfinite(expected[i]) || std::fabs(actual[i] - expected[i]) <= tolerance_ * magnitude,
                   "the %s delegate disagrees with the CPU on the %zu nodes that it runs from here: element %lld of a "
                   "result of %s is %g and should be %g, to within %g",
                   kind, nodes.size(), static_cast<long long>(i), output.Describe().c_str(), actual[i], expected[i],
                   tolerance_ * magnitude);
  }
  return {};
}

}  // namespace tailor::delegate
