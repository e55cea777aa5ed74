#include "tensorflow_lite/graph/runner.h"

#include "tensorflow_lite/graph/link.h"
#include "tensorflow_lite/runtime/interpreter.h"

namespace tailor::graph {
namespace {

class StepLister final : public StepObserver {
 public:
  explicit StepLister(std::vector<std::string>* steps) : steps_(steps) {}
  void Ran(const Step& step, int64_t) override { steps_->push_back(step.kernel ? step.kernel : step.kind); }

 private:
  std::vector<std::string>* const steps_;
};

Status FindRunner(const Function& function, const Settings& settings, std::shared_ptr<Runner>& runner) {
  const std::lock_guard lock(function.mutex);
  for (const auto& known : function.runners) {
    if (!(known->settings() == settings)) continue;
    runner = known;
    return {};
  }
  TAILOR_TRY(Runner::Create(function, settings, runner));
  function.runners.push_back(runner);
  return {};
}

}  // namespace

Runner::~Runner() = default;

Status Runner::Create(const Function& function, const Settings& settings, std::shared_ptr<Runner>& runner) {
  Graph graph;
  std::vector<SubgraphExtras> extras;
  Linker linker(true);
  linker.Add(function);
  TAILOR_TRY(linker.Link(graph, extras));
  Options options{.threads = settings.threads, .rewrite = settings.rewrite};
  if (settings.interrupted) options.interrupted = settings.interrupted;
  runner = std::make_shared<Runner>();
  runner->settings_ = settings;
  return Interpreter::Create(Model::FromGraph(std::move(graph)), SelectedOps(), std::move(options),
                             runner->interpreter_);
}

Status Runner::Run(const Refs& inputs, Refs& outputs, std::vector<std::string>* steps) {
  const std::lock_guard lock(mutex_);
  TAILOR_REQUIRE(!running_, "a function cannot be run from a signal handler that interrupts it");
  running_ = true;
  Status status = RunAlone(inputs, outputs, steps);
  running_ = false;
  return status;
}

Status Runner::RunAlone(const Refs& inputs, Refs& outputs, std::vector<std::string>* steps) {
  Executor& executor = interpreter_->executor();
  Value value;
  for (size_t position = 0; position < inputs.size(); ++position) {
    const Tensor& tensor = inputs[position]->tensor;
    const std::byte* data;
    TAILOR_TRY(tensor.constant->Load(data));
    value.data = const_cast<std::byte*>(data);
    value.type = tensor.type;
    value.shape = tensor.shape;
    value.bytes = tensor.type == DataType::kString ? tensor.constant->size() : BytesOf(tensor.type, tensor.shape);
    TAILOR_TRY(executor.Feed(static_cast<int>(position), value));
  }
  if (Status status = executor.Allocate(); !status.ok()) {
    return status.code() == StatusCode::kFailed ? Status(StatusCode::kInvalidArgument, status.message())
                                                : std::move(status);
  }
  StepLister lister(steps);
  TAILOR_TRY(executor.Invoke(steps ? &lister : nullptr));
  const Subgraph& subgraph = executor.subgraph();
  outputs.resize(subgraph.outputs.size());
  for (size_t position = 0; position < outputs.size(); ++position) {
    const Value& result = *executor.output(static_cast<int>(position));
    const Tensor& declared = subgraph.tensors[subgraph.outputs[position]];
    TAILOR_REFUSE_UNLESS(!declared.sparsity && !declared.quantization.block_size,
                         "'%s' is stored sparse or in blocks, so it has no plain value", declared.name.c_str());
    std::shared_ptr<Symbol> output;
    TAILOR_TRY(MakeValue(result.type, result.shape, result.data, result.bytes, output));
    if (result.quantized()) output->tensor.quantization = declared.quantization;
    outputs[position] = std::move(output);
  }
  return {};
}

size_t Runner::arena_bytes() const { return interpreter_->executor().arena_bytes(); }

Status RunFunction(const Function& function, const Settings& settings, const Refs& inputs, Refs& outputs,
                   std::vector<std::string>* steps) {
  std::shared_ptr<Runner> runner;
  TAILOR_TRY(CheckArguments(function, inputs, true));
  TAILOR_TRY(FindRunner(function, settings, runner));
  Status status = runner->Run(inputs, outputs, steps);
  if (status.code() != StatusCode::kFailed || !settings.rewrite || !function.nesting || function.has_state)
    return status;
  // An inlined call is blamed as a whole. Without rewrites, the same failure names the node within it.
  TAILOR_TRY(Runner::Create(function, {settings.threads, false, settings.interrupted}, runner));
  TAILOR_TRY(runner->Run(inputs, outputs));
  return status;
}

}  // namespace tailor::graph
