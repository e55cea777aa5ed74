#include "tensorflow_lite/runtime/executor.h"

#include <algorithm>

#include "tensorflow_lite/runtime/plan.h"
#include "tensorflow_lite/runtime/resolve.h"

namespace tailor {
namespace {

constexpr int kMaxExecutors = 100'000;
constexpr size_t kMaxInlinedValues = 1'000'000;
// Each read of an intermediate tensor takes a plan and a run. The last of so many between two runs keeps them all.
constexpr size_t kMaxReplans = 16;

// The plans that are remembered for other input shapes: a few large ones, or more that are small.
bool MayRemember(size_t plans, size_t bytes) {
  return (plans <= 7 && bytes <= 64 << 20) || (plans <= 31 && bytes <= 4 << 20);
}
constexpr size_t kPlanBytesPerTensor = 512;  // roughly, for its values and steps

// Gives a value memory that holds zeros, or empty strings.
Status Clear(Value& value) {
  const bool strings = value.type == DataType::kString;
  const int64_t count = value.size();
  TAILOR_REQUIRE(!strings || count < INT32_MAX / 4 - 2, "%s is too large", value.Describe().c_str());
  TAILOR_TRY(value.Resize(value.shape, strings ? 4 * (count + 2) : BytesOf(value.type, value.shape)));
  std::memset(value.data, 0, value.bytes);
  if (strings) {
    value.as<int32_t>()[0] = static_cast<int32_t>(count);
    std::fill_n(value.as<int32_t>() + 1, count + 1, static_cast<int32_t>(value.bytes));
  }
  return {};
}

// As in LiteRT, an int8 variable starts at its zero point and any other at zero bytes.
void ResetVariable(Value& variable) {
  if (!variable.data || variable.type == DataType::kString) return;
  std::memset(variable.data, variable.type == DataType::kInt8 ? variable.zero_point() : 0, variable.bytes);
}

}  // namespace

Executor::Executor(Environment& environment, int subgraph_index)
    : environment_(environment),
      subgraph_index_(subgraph_index),
      subgraph_(environment.model->graph().subgraphs[subgraph_index]),
      source_memory_(environment),
      sources_(subgraph_.tensors.size()),
      kept_(subgraph_.tensors.size(), environment.options.keep_all_tensors) {
  ++environment_.executors;
  for (int tensor : subgraph_.outputs) kept_[tensor] = true;
  for (const std::vector<int>& tensors : {subgraph_.inputs, variables()}) {
    for (int index : tensors) {
      if (sources_[index]) continue;
      const Tensor& tensor = subgraph_.tensors[index];
      sources_[index] = std::make_unique<Value>(tensor.type, tensor.shape, &tensor.quantization);
      sources_[index]->tensor = index;
      source_tensors_.push_back(index);
    }
  }
}

Executor::~Executor() { --environment_.executors; }

Status Executor::ForCall(Environment& environment, int subgraph_index, int inputs, int outputs,
                         std::unique_ptr<Executor>& executor) {
  const Subgraph& callee = environment.model->graph().subgraphs[subgraph_index];
  TAILOR_REQUIRE(
      callee.inputs.size() == static_cast<size_t>(inputs) && callee.outputs.size() == static_cast<size_t>(outputs),
      "subgraph %d has %zu inputs and %zu outputs, not %d and %d", subgraph_index, callee.inputs.size(),
      callee.outputs.size(), inputs, outputs);
  TAILOR_REQUIRE(environment.executors < kMaxExecutors, "control flow has more than the limit of %d calls",
                 kMaxExecutors);
  executor = std::make_unique<Executor>(environment, subgraph_index);
  TAILOR_REQUIRE(executor->source_tensors_.size() == callee.inputs.size() + executor->variables().size(),
                 "the inputs of subgraph %d must differ from each other and from its variables", subgraph_index);
  return {};
}

Status Executor::CheckIndex(int tensor, StatusCode code) const {
  if (static_cast<size_t>(tensor) < sources_.size()) return {};
  return Error(code, "Invalid tensor index %d: the subgraph has %zu tensors", tensor, sources_.size());
}

Status Executor::Resize(int index, const Shape& shape, bool strict) {
  TAILOR_TRY(CheckIndex(index, StatusCode::kFailed));
  const Tensor& tensor = subgraph_.tensors[index];
  for (int axis = 0; strict && axis < std::max(shape.rank(), tensor.signature.rank()); ++axis) {
    TAILOR_REQUIRE(shape.rank() == tensor.signature.rank() &&
                       (tensor.signature[axis] == -1 || tensor.signature[axis] == shape[axis]),
                   "a strict resize of '%s' may change only the -1 dimensions of %s, so %s is refused",
                   tensor.name.c_str(), tensor.signature.ToString().c_str(), shape.ToString().c_str());
  }
  Value* source = sources_[index].get();
  TAILOR_REQUIRE(!tensor.constant, "tensor %d ('%s') is a constant, and cannot be resized", index, tensor.name.c_str());
  if (!source || (source->shape == shape && !shape.Defect())) return {};
  source->shape = shape;
  source->data = nullptr;
  allocated_ = false;
  return {};
}

Status Executor::Feed(int position, const Value& value) {
  Value& input = *sources_[subgraph_.inputs[position]];
  TAILOR_REQUIRE(input.type == value.type, "input %d of subgraph %d is %s, not %s", position, subgraph_index_,
                 Name(input.type), Name(value.type));
  if (!(input.shape == value.shape)) {
    input.shape = value.shape;
    allocated_ = false;
  }
  input.data = value.data;
  input.bytes = value.bytes;
  fed_ = true;
  return {};
}

void Executor::Specialize(int position, const Value& value) {
  sources_[subgraph_.inputs[position]]->constant = value.constant;
}

void Executor::AllowOverwriting(int position) {
  const int tensor = subgraph_.inputs[position];
  sources_[tensor]->disposable = !kept_[tensor];
}

bool Executor::Inline(Lowering& caller, const std::vector<Value*>& arguments) {
  // Inlining calls within calls could take exponential time.
  for (const Node& node : subgraph_.nodes) {
    if (node.op == OpCode::IF || node.op == OpCode::WHILE || node.op == OpCode::STABLEHLO_COMPOSITE) return false;
  }
  if (source_tensors_.size() > arguments.size() || caller.program.values.size() > kMaxInlinedValues) return false;
  std::vector<Value*> values(sources_.size());
  for (size_t position = 0; position < arguments.size(); ++position) {
    const int tensor = subgraph_.inputs[position];
    if (arguments[position]->type != sources_[tensor]->type) return false;
    values[tensor] = caller.program.NewView(arguments[position], arguments[position]->shape);
    values[tensor]->quantization = sources_[tensor]->quantization;
  }
  return Planner(environment_, subgraph_index_, values, kept_).Inline(caller);
}

Status Executor::AllocateSources() {
  source_memory_.Release();
  for (int index : source_tensors_) {
    const Value& source = *sources_[index];
    if (fed_ && !subgraph_.tensors[index].is_variable) continue;
    Status status = CheckSize(source.type, source.shape);
    if (status.ok()) status = source_memory_.Add(BytesOf(source.type, source.shape));
    if (!status.ok()) return std::move(status).Within(Format("tensor '%s'", subgraph_.tensors[index].name.c_str()));
  }
  for (int index : source_tensors_) {
    Value& source = *sources_[index];
    const Tensor& tensor = subgraph_.tensors[index];
    if (source.data || (fed_ && !tensor.is_variable)) continue;
    if (Status status = Clear(source); !status.ok())
      return std::move(status).Within(Format("tensor '%s'", tensor.name.c_str()));
    if (tensor.is_variable) ResetVariable(source);
  }
  return {};
}

Status Executor::SelectPlan() {
  std::vector<Shape> shapes;
  for (int tensor : source_tensors_) shapes.push_back(sources_[tensor]->shape);
  auto match =
      std::find_if(plans_.begin(), plans_.end(), [&](const auto& plan) { return plan->source_shapes == shapes; });
  if (match == plans_.end()) {
    size_t spare = 0;
    for (size_t bytes = 0; spare < plans_.size(); ++spare) {
      bytes += plans_[spare]->arena_bytes() + sources_.size() * kPlanBytesPerTensor;
      if (!MayRemember(spare + 1, bytes)) break;
    }
    plans_.resize(spare);
    std::vector<Value*> values(sources_.size());
    for (int tensor : source_tensors_) values[tensor] = sources_[tensor].get();
    auto plan = std::make_unique<Plan>(environment_, subgraph_index_, std::move(values), kept_, substitutes_);
    plan->source_shapes = std::move(shapes);
    TAILOR_TRY(plan->Start());
    plans_.push_back(std::move(plan));
    match = plans_.end() - 1;
  }
  for (; match != plans_.begin(); --match) match->swap(match[-1]);
  return {};
}

Status Executor::Allocate() {
  if (allocated_) return {};
  retired_.clear();
  if (checks_ops) TAILOR_TRY(CheckOps(environment_, false));
  TAILOR_TRY(AllocateSources());
  if (!fed_) ResetVariables();  // as in LiteRT, a new shape starts a new sequence
  TAILOR_TRY(SelectPlan());
  allocated_ = true;
  invoked_ = false;
  return {};
}

Status Executor::Invoke(StepObserver* observer) {
  TAILOR_REQUIRE(allocated_,
                 "Invoke called on a model that is not ready: allocate its tensors first, and after each resize");
  if (!wanted_.empty()) [[unlikely]]
    TAILOR_TRY(Replan());
  retired_.clear();
  inputs_changed_ = invoked_ = false;
  TAILOR_TRY(plans_[0]->Run(observer));
  invoked_ = true;
  return {};
}

void Executor::ResetVariables() {
  for (int tensor : source_tensors_) {
    if (subgraph_.tensors[tensor].is_variable) ResetVariable(*sources_[tensor]);
  }
}

const Shape& Executor::shape(int tensor) const {
  const Value* value = sources_[tensor] ? sources_[tensor].get() : allocated_ ? plans_[0]->value(tensor) : nullptr;
  return value ? value->shape : subgraph_.tensors[tensor].shape;
}

Status Executor::Replan() {
  for (int tensor : wanted_) kept_[tensor] = true;
  wanted_.clear();
  retired_.push_back(std::move(plans_[0]));
  if (retired_.size() >= kMaxReplans) kept_.assign(kept_.size(), true);
  plans_.clear();
  allocated_ = false;
  TAILOR_TRY(SelectPlan());
  allocated_ = true;
  return {};
}

Status Executor::Access(int index, Value*& value) {
  TAILOR_TRY(CheckIndex(index, StatusCode::kInvalidArgument));
  const Tensor& tensor = subgraph_.tensors[index];
  const auto refuse = [&](const char* reason) {
    return Error(StatusCode::kInvalidArgument, "Tensor data is null for tensor %d ('%s'): %s", index,
                 tensor.name.c_str(), reason);
  };
  if (tensor.constant && !sources_[index]) {
    if (tensor.sparsity) return refuse("it is stored sparse");
    sources_[index] = std::make_unique<Value>(tensor.type, tensor.shape, &tensor.quantization);
    sources_[index]->constant = tensor.constant;
    if (tensor.type == DataType::kString) sources_[index]->bytes = tensor.constant->size();
  }
  if (!allocated_ && !tensor.constant) return refuse("allocate the tensors first, and after each resize");
  value = sources_[index].get();
  if (!value) {
    value = plans_[0]->value(index);
    if (value && !value->constant && !kept_[index]) {
      wanted_.push_back(index);
      if (invoked_ && (inputs_changed_ || plans_[0]->has_effects())) {
        return refuse(
            "the last run did not keep it, and cannot be repeated since the inputs or the state have changed; the next "
            "run keeps it");
      }
      TAILOR_TRY(Replan());
      if (invoked_) TAILOR_TRY(plans_[0]->Run(nullptr));
      value = plans_[0]->value(index);
    }
    if (!value) return refuse(invoked_ ? "no node writes it" : "its shape is known only after a run");
    if (value->base) PointView(*value);  // an input that it lies in may have moved since the last run
  }
  return value->Load();
}

Status Executor::Read(int tensor, const Value*& value) {
  Value* found = nullptr;
  TAILOR_TRY(Access(tensor, found));
  value = found;
  return {};
}

Status Executor::Write(int tensor, Value*& value) {
  TAILOR_TRY(Access(tensor, value));
  if (value->constant) {
    return Error(StatusCode::kInvalidArgument, "Cannot set tensor %d ('%s'): it is a constant", tensor,
                 subgraph_.tensors[tensor].name.c_str());
  }
  inputs_changed_ |= sources_[tensor] != nullptr;
  return {};
}

const Value* Executor::output(int position) const {
  return allocated_ ? plans_[0]->value(subgraph_.outputs[position]) : nullptr;
}

bool Executor::has_static_shapes() const { return allocated_ && wanted_.empty() && plans_[0]->has_static_shapes(); }

bool Executor::has_effects() const { return allocated_ && plans_[0]->has_effects(); }

std::vector<int> Executor::variables() const {
  std::vector<int> tensors;
  for (size_t i = 0; i < subgraph_.tensors.size(); ++i) {
    if (subgraph_.tensors[i].is_variable) tensors.push_back(static_cast<int>(i));
  }
  return tensors;
}

size_t Executor::arena_bytes() const {
  if (!allocated_) return 0;
  size_t bytes = plans_[0]->arena_bytes();
  for (int tensor : source_tensors_) bytes += sources_[tensor]->bytes;
  return bytes;
}

}  // namespace tailor
