#include "tensorflow_lite/runtime/planner.h"

#include <algorithm>

#include "tensorflow_lite/runtime/arena.h"
#include "tensorflow_lite/runtime/resolve.h"

namespace tailor {
namespace {

bool WritesNothing(const Step& step) {
  return std::all_of(step.outputs.begin(), step.outputs.end(),
                     [](Value* output) { return !output->bytes && output->root()->in_arena; });
}

void RemoveDeadSteps(Program& program) {
  std::vector<bool> needed(program.values.size());
  const auto need = [&](Value* value) {
    if (const Value* root = value->root(); program.Owns(root)) needed[root->id] = true;
  };
  for (const auto& value : program.values) {
    if (value->kept) need(value.get());
  }
  for (size_t position = program.steps.size(); position-- > 0;) {
    auto& step = program.steps[position];
    if (!step) continue;
    bool live = step->has_effects;
    for (Value* output : step->outputs) {
      const Value* root = output->root();
      live |= !root->in_arena || !program.Owns(root) || (needed[root->id] && output->bytes);
    }
    if (!live) step.reset();
    for (size_t i = 0; live && i < step->inputs.size(); ++i) need(step->inputs[i]);
  }
  std::erase(program.steps, nullptr);
}

// True if the steps from `first_step` on depend on nothing but constants and each other.
bool CanFold(const Program& program, size_t first_step, size_t first_value) {
  const auto is_new = [&](Value* value) {
    const Value* root = value->root();
    return root->in_arena && program.Owns(root) && static_cast<size_t>(root->id) >= first_value;
  };
  for (size_t position = first_step; position < program.steps.size(); ++position) {
    const Step& step = *program.steps[position];
    if (step.has_effects) return false;
    for (Value* input : step.inputs) {
      if (!input->constant && !is_new(input)) return false;
    }
    for (Value* output : step.outputs) {
      if (!is_new(output)) return false;
    }
  }
  return program.steps.size() > first_step;
}

// Runs those steps now, and turns what they write into constants. As in a run, none is needed for empty `results`.
Status Fold(Program& program, size_t first_step, size_t first_value, const std::vector<Value*>& results) {
  const auto steps = std::span(program.steps).subspan(first_step);
  const bool needed = std::ranges::any_of(results, [](const Value* result) { return result && result->bytes; });
  for (auto& step : steps) {
    if (!needed || WritesNothing(*step)) step.reset();
    if (step) TAILOR_TRY(program.Prepare(*step));
  }
  const size_t end_value = program.values.size();
  for (size_t id = first_value; id < end_value; ++id) {
    Value& value = *program.values[id];
    if (value.in_arena) {
      TAILOR_TRY(program.memory.Add(value.bytes));
      TAILOR_TRY(value.storage.AllocateZeroed(value.bytes));
      value.data = value.storage.data();
    } else if (value.base && value.base->data) {
      value.data = value.base->data + value.offset;
    }
  }
  for (auto& step : steps) {
    if (step) TAILOR_TRY(step->Run(program.environment));
  }
  program.steps.resize(first_step);
  for (size_t id = first_value; id < end_value; ++id) {
    Value& value = *program.values[id];
    if (value.in_arena) {
      value.constant = Constant::Own(std::move(value.storage));
    } else if (value.base && value.base->constant) {
      value.constant = Constant::Slice(value.base->constant, value.offset, value.bytes);
    } else {
      continue;
    }
    value.in_arena = false;
    value.base = nullptr;
    value.data = nullptr;
  }
  return {};
}

}  // namespace

Planner::Planner(Environment& environment, int subgraph_index, std::vector<Value*>& values,
                 const std::vector<bool>& kept, std::span<const Substitute> substitutes)
    : environment_(environment),
      subgraph_index_(subgraph_index),
      subgraph_(environment.model->graph().subgraphs[subgraph_index]),
      values_(values),
      substitutes_(subgraph_.nodes.size()),
      last_reader_(values.size(), -1),
      invariant_(values.size()) {
  for (const Substitute& substitute : substitutes) substitutes_[substitute.node - subgraph_.nodes.data()] = &substitute;
  for (size_t index = 0; index < subgraph_.nodes.size(); ++index) {
    for (int tensor : substitutes_[index] ? substitutes_[index]->inputs : subgraph_.nodes[index].inputs) {
      if (tensor != kNoTensor) last_reader_[tensor] = static_cast<int>(index);
    }
  }
  for (size_t tensor = 0; tensor < values.size(); ++tensor) {
    if (kept[tensor]) last_reader_[tensor] = INT32_MAX;
    invariant_[tensor] = subgraph_.tensors[tensor].constant != nullptr;
  }
}

Status Planner::Plan(const Segment* previous, Segment& segment) {
  program_ = &segment.program;
  Status status = Build(previous, segment);
  if (!status.ok()) Uninstall(segment);
  return status;
}

bool Planner::Inline(Lowering& caller) {
  program_ = &caller.program;
  const size_t first_step = program_->steps.size(), first_value = program_->values.size();
  Segment segment(environment_);
  bool whole = true;
  for (size_t index = 0; whole && index < subgraph_.nodes.size(); ++index) {
    whole = LowerNode(segment, static_cast<int>(index)).ok() && segment.is_last();
  }
  for (int position = 0; whole && position < caller.num_outputs(); ++position) {
    Value* output;
    whole = Find(segment, subgraph_.outputs[position], output).ok();
    if (whole) caller.Bind(position, output);
  }
  for (size_t id = first_value; id < program_->values.size(); ++id) program_->values[id]->tensor = kNoTensor;
  if (!whole) program_->steps.resize(first_step);
  return whole;
}

void Planner::Install(const Segment& segment) {
  for (const Segment::Binding& binding : segment.bindings) values_[binding.tensor] = binding.value;
}

void Planner::Uninstall(const Segment& segment) {
  for (size_t i = segment.bindings.size(); i-- > 0;) values_[segment.bindings[i].tensor] = segment.bindings[i].replaced;
}

Status Planner::Blame(Status status, int index) const {
  if (status.code() == StatusCode::kMissingOps || status.code() == StatusCode::kInterrupted) return status;
  const Node& node = subgraph_.nodes[index];
  std::string context = Format("node %d (%s", index, node.name().c_str());
  for (size_t i = 0; i < node.inputs.size() && i < 4; ++i) {
    const Value* input = node.inputs[i] == kNoTensor ? nullptr : values_[node.inputs[i]];
    if (input) context += (i ? ", " : " of ") + input->Describe();
  }
  if (!node.outputs.empty()) context += Format(", giving '%s'", subgraph_.tensors[node.outputs[0]].name.c_str());
  return std::move(status).Within(context + (subgraph_index_ ? Format(") in subgraph %d", subgraph_index_) : ")"));
}

Status Planner::Build(const Segment* previous, Segment& segment) {
  if (previous && previous->needed_tensor != kNoTensor) TAILOR_TRY(Freeze(segment, previous->needed_tensor));
  segment.end_node = previous ? previous->end_node : 0;
  while (segment.end_node < subgraph_.nodes.size() && segment.is_last()) {
    const int index = static_cast<int>(segment.end_node);
    if (Status status = LowerNode(segment, index); !status.ok()) return Blame(std::move(status), index);
    if (segment.needed_tensor == kNoTensor) ++segment.end_node;
  }
  for (size_t i = 0; segment.is_last() && i < subgraph_.outputs.size(); ++i) {
    Value* output;
    TAILOR_TRY(Find(segment, subgraph_.outputs[i], output));
    TAILOR_TRY(output->Load());
  }
  segment.program.is_whole = !previous && segment.is_last();
  return Finish(segment);
}

void Planner::Bind(Segment& segment, int tensor, Value* value) {
  value->tensor = tensor;
  segment.bindings.push_back({tensor, value, values_[tensor]});
  values_[tensor] = value;
}

// Replaces a computed tensor by a constant with its present content.
Status Planner::Freeze(Segment& segment, int tensor) {
  const Value& value = *values_[tensor];
  Buffer content;
  TAILOR_TRY(segment.program.memory.Add(value.bytes));
  TAILOR_TRY(content.Allocate(value.bytes));
  if (value.bytes) std::memcpy(content.data(), value.data, value.bytes);
  Bind(segment, tensor,
       segment.program.NewConstant(value.type, value.shape, Constant::Own(std::move(content)), value.quantization));
  return {};
}

Status Planner::Find(Segment& segment, int index, Value*& value) {
  if (!values_[index]) {
    const Tensor& tensor = subgraph_.tensors[index];
    const bool empty = tensor.shape.size() == 0 && tensor.type != DataType::kString;
    TAILOR_REQUIRE(tensor.constant || empty, "tensor %d ('%s') is read, but no earlier node writes it", index,
                   tensor.name.c_str());
    Program& program = *program_;
    Bind(segment, index,
         tensor.constant ? program.NewConstant(tensor.type, tensor.shape, tensor.constant, &tensor.quantization)
                         : program.NewConstant(tensor.type, tensor.shape, "", &tensor.quantization));
    // Sparse data is shorter than its shape, and only ops that know the format may see it.
    if (tensor.sparsity) values_[index]->bytes = tensor.constant->size();
    TAILOR_TRY(program.TakeError());
  }
  value = values_[index];
  return {};
}

bool Planner::ReuseFolded(Segment& segment, const Node& node) {
  std::vector<Model::Folded> outputs;
  for (int tensor : node.outputs) {
    outputs.push_back(environment_.model->FindFolded(subgraph_index_, tensor));
    if (!outputs.back().constant) return false;
  }
  for (size_t i = 0; i < outputs.size(); ++i) {
    const Tensor& tensor = subgraph_.tensors[node.outputs[i]];
    Bind(segment, node.outputs[i],
         program_->NewConstant(tensor.type, outputs[i].shape, outputs[i].constant, &tensor.quantization));
    invariant_[node.outputs[i]] = true;
  }
  return !outputs.empty();
}

Status Planner::LowerNode(Segment& segment, int index) {
  const Node& node = subgraph_.nodes[index];
  const Substitute* substitute = substitutes_[index];
  if (substitute && !substitute->lower) return {};
  const std::vector<int>& read = substitute ? substitute->inputs : node.inputs;
  Program& program = *program_;
  std::vector<Value*> inputs(read.size());
  bool invariant = true, has_state = false;
  for (size_t i = 0; i < inputs.size(); ++i) {
    if (read[i] == kNoTensor) continue;
    const Tensor& tensor = subgraph_.tensors[read[i]];
    const bool takes_sparse = node.op == OpCode::DENSIFY || (node.op == OpCode::FULLY_CONNECTED && i == 1);
    TAILOR_REQUIRE(!tensor.sparsity || takes_sparse, "input %zu is sparse, which this op does not take", i);
    TAILOR_TRY(Find(segment, read[i], inputs[i]));
    invariant &= invariant_[read[i]];
    has_state |= tensor.is_variable;
  }
  if (invariant && ReuseFolded(segment, node)) return {};

  const size_t first_step = program.steps.size(), first_value = program.values.size();
  Lowering lowering(program, subgraph_, node, std::move(inputs));
  Status status = substitute ? substitute->lower(lowering) : Lower(lowering);
  TAILOR_TRY(program.TakeError());
  if (status.code() == StatusCode::kNeedsValue) {
    program.steps.resize(first_step);
    segment.needed_tensor = read[lowering.needed_input_];
    return {};
  }
  TAILOR_TRY(std::move(status));
  for (size_t position = first_step; position < program.steps.size(); ++position) {
    Step& step = *program.steps[position];
    step.nodes = {index};
    step.has_effects |= has_state && !WritesNothing(step);  // steps count on being dropped when they write nothing
  }
  if (CanFold(program, first_step, first_value)) TAILOR_TRY(Fold(program, first_step, first_value, lowering.outputs_));
  for (size_t i = 0; i < node.outputs.size(); ++i) {
    Value* output = lowering.outputs_[i];
    TAILOR_REQUIRE(output, "output %zu is not one that this op gives", i);
    Bind(segment, node.outputs[i], output);
    if (!invariant || !output->constant || output->type == DataType::kResource || node.op == OpCode::CUSTOM) continue;
    invariant_[node.outputs[i]] = true;
    environment_.model->KeepFolded(subgraph_index_, node.outputs[i], {output->shape, output->constant});
  }
  segment.dynamic_values = std::move(lowering.dynamic_outputs_);
  segment.shapes_expected = !segment.dynamic_values.empty() && lowering.all_shapes_expected_;
  return {};
}

Status Planner::Finish(Segment& segment) {
  Program& program = segment.program;
  for (const Segment::Binding& binding : segment.bindings) {
    if (last_reader_[binding.tensor] < static_cast<int64_t>(segment.end_node)) continue;
    binding.value->kept = true;
    if (Value* root = binding.value->root(); program.Owns(root)) root->kept = true;
  }
  RemoveDeadSteps(program);
  for (RewriteFunction rewrite : environment_.registry.rewrites) {
    if (!environment_.options.rewrite) break;
    rewrite(program);
    RemoveDeadSteps(program);
  }
  TAILOR_TRY(program.TakeError());
  for (const auto& step : program.steps) {
    Status status = program.Prepare(*step);
    if (!status.ok()) return step->nodes.empty() ? std::move(status) : Blame(std::move(status), step->nodes[0]);
    segment.has_effects |= step->has_effects;
  }
  TAILOR_TRY(LayOutArena(program, segment.arena));
  for (const auto& value : program.values) {
    if (!value->base) continue;
    Value* root = value->root();
    if (root->in_arena && program.Owns(root)) continue;
    TAILOR_TRY(root->Load());
    segment.outside_views.push_back(value.get());
  }
  return {};
}

}  // namespace tailor
