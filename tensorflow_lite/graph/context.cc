#include "tensorflow_lite/graph/context.h"

#include <algorithm>
#include <iterator>

#include "tensorflow_lite/graph/infer.h"
#include "tensorflow_lite/graph/link.h"
#include "tensorflow_lite/graph/results.h"

namespace tailor::graph {
namespace {

constexpr size_t kMaxPlans = 2048;
constexpr size_t kMaxPlanBytes = 256 << 20;

bool IsFed(const Ref& input) { return input && input->is_plain(); }

template <class T>
void Append(const T& scalar, std::string& key) {
  key.append(reinterpret_cast<const char*>(&scalar), sizeof scalar);
}

template <class T>
void AppendList(const T* elements, size_t count, std::string& key) {
  Append(static_cast<uint32_t>(count), key);
  key.append(reinterpret_cast<const char*>(elements), count * sizeof(T));
}

void AppendType(DataType type, const Quantization& quantization, std::string& key) {
  key += static_cast<char>(static_cast<int>(type) << 1 | quantization.scales.empty());
  if (quantization.scales.empty()) return;
  AppendList(quantization.scales.data(), quantization.scales.size(), key);
  AppendList(quantization.zero_points.data(), quantization.zero_points.size(), key);
  Append(quantization.dimension, key);
}

}  // namespace

void AppendKey(const Symbol& symbol, std::string& key) {
  AppendType(symbol.tensor.type, symbol.tensor.quantization, key);
  key += symbol.has_rank();
  AppendList(symbol.tensor.signature.begin(), symbol.tensor.signature.rank(), key);
}

Record RecordOf(const std::shared_ptr<const Operation>& operation) {
  return {operation->op, operation->inputs, OutputsOf(operation), operation->source};
}

void Tape::Watch(const Ref& symbol) {
  if (tracked_.insert(symbol.get()).second) watched_.push_back(symbol);
}

Context::Scope::Scope(Context& context, std::string source, bool staging)
    : context_(context),
      source_(std::move(source)),
      outer_source_(std::exchange(context.source_, &source_)),
      outer_staging_(std::exchange(context.staging, context.staging || staging)) {}

Context::Scope::~Scope() {
  context_.source_ = outer_source_;
  context_.staging = outer_staging_;
}

bool Context::RunsEagerly(const Refs& inputs) const {
  return !staging &&
         std::all_of(inputs.begin(), inputs.end(), [](const Ref& input) { return !input || input->is_eager; });
}

bool Context::IsTracked(const Symbol* symbol) const {
  return std::any_of(tapes.begin(), tapes.end(), [&](const auto& tape) { return tape->Tracks(symbol); });
}

std::shared_ptr<Symbol> Context::Stage(const Symbol& value) {
  auto constant = std::make_shared<Symbol>(value);
  constant->is_eager = false;
  constant->serial = NextSerial();
  return constant;
}

Status Context::Apply(const OperatorRef& op, const Refs& inputs, Refs& outputs, const Pattern& pattern) {
  TAILOR_TRY(RunsEagerly(inputs) ? Execute(op, inputs, outputs) : Build(op, inputs, outputs, pattern));
  Remember(op, inputs, outputs);
  return {};
}

void Context::Remember(const OperatorRef& op, const Refs& inputs, const Refs& outputs) {
  for (const auto& tape : tapes) {
    if (std::none_of(inputs.begin(), inputs.end(), [&](const Ref& input) { return tape->Tracks(input.get()); }))
      continue;
    tape->records_.push_back({op, inputs, outputs, Source()});
    for (const Ref& output : outputs) tape->tracked_.insert(output.get());
  }
}

Status Context::Build(const OperatorRef& op, const Refs& inputs, Refs& outputs, const Pattern& pattern) {
  std::vector<Result> results;
  TAILOR_TRY(DeclareResults(*op, inputs, results));
  auto operation = std::make_shared<Operation>();
  operation->op = op;
  operation->inputs = inputs;
  operation->after = pattern.after;
  operation->source = Source();
  uint64_t latest = 0;
  for (const Ref& input : inputs) latest = std::max(latest, input ? input->serial : 0);
  operation->serial = NextSerial(latest);
  operation->outputs = pattern.outputs ? *pattern.outputs : std::vector<Symbol>(results.size());
  for (size_t i = 0; i < results.size(); ++i) {
    Symbol& output = operation->outputs[i];
    output.tensor.type = results[i].type;
    output.tensor.quantization = results[i].quantization;
    output.producer = operation.get();
    output.serial = operation->serial;
  }
  if (!pattern.has_shapes) TAILOR_TRY(InferShapes(*operation, results));
  outputs = OutputsOf(operation);
  if (pattern.made) *pattern.made = operation;
  return {};
}

void Context::MakeKey(const Operator& op, const Refs& inputs) {
  key_.clear();
  const bool is_simple = op.node.op != OpCode::CUSTOM && op.callees.empty() && op.intermediates.empty();
  const int32_t head[] = {static_cast<int32_t>(op.node.op), settings.threads, settings.rewrite,
                          static_cast<int32_t>(op.node.options.size()), static_cast<int32_t>(op.results.size())};
  Append(head, key_);
  Append(is_simple ? nullptr : &op, key_);
  for (const OptionValue& value : op.node.options) {
    key_ += value.present;
    if (!value.present) continue;
    Append(value.integer, key_);
    Append(value.real, key_);
    AppendList(value.bytes.data(), value.bytes.size(), key_);
  }
  for (const Result& result : op.results) AppendType(result.type, result.quantization, key_);
  for (const Ref& input : inputs) {
    key_ += IsFed(input);
    IsFed(input) ? AppendKey(*input, key_) : Append(input ? input->tensor.constant.get() : nullptr, key_);
  }
}

Status Context::Execute(const OperatorRef& op, const Refs& inputs, Refs& outputs) {
  Refs present;
  const bool all_fed = std::all_of(inputs.begin(), inputs.end(), IsFed);
  if (!all_fed) std::copy_if(inputs.begin(), inputs.end(), std::back_inserter(present), IsFed);
  const Refs& fed = all_fed ? inputs : present;

  MakeKey(*op, inputs);
  if (const auto found = plans_.find(key_); found != plans_.end()) {
    found->second.last_use = ++uses_;
    const std::shared_ptr<Runner> runner = found->second.runner;  // a signal handler could push it out of the cache
    return runner->Run(fed, outputs);
  }
  std::string key = key_;
  std::vector<Result> results;
  CachedPlan plan{.last_use = ++uses_};
  TAILOR_TRY(DeclareResults(*op, inputs, results));
  TAILOR_TRY(Isolate(op, inputs, results, "", plan.function));
  TAILOR_TRY(Runner::Create(*plan.function, settings, plan.runner));
  TAILOR_TRY(plan.runner->Run(fed, outputs));
  plan_bytes_ += plan.bytes = plan.runner->arena_bytes();
  plans_.emplace(std::move(key), std::move(plan));
  while (plans_.size() > 1 && (plans_.size() > kMaxPlans || plan_bytes_ > kMaxPlanBytes)) ForgetOldPlans();
  return {};
}

void Context::ForgetPlans() {
  plans_.clear();
  plan_bytes_ = 0;
}

// The half that was used longest ago.
void Context::ForgetOldPlans() {
  std::vector<uint64_t> uses;
  for (const auto& [key, plan] : plans_) uses.push_back(plan.last_use);
  std::sort(uses.begin(), uses.end());
  std::erase_if(plans_, [&](const auto& entry) { return entry.second.last_use < uses[uses.size() / 2]; });
  plan_bytes_ = 0;
  for (const auto& [key, plan] : plans_) plan_bytes_ += plan.bytes;
}

}  // namespace tailor::graph
