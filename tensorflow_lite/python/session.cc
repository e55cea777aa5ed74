#include "tensorflow_lite/python/session.h"

#include <cstring>

#include "tensorflow_lite/python/convert.h"
#include "tensorflow_lite/python/gil.h"
#include "tensorflow_lite/python/numpy_api.h"
#include "tensorflow_lite/runtime/peak.h"
#include "tensorflow_lite/runtime/registry.h"

#define TRY_OR_RAISE(...)                                               \
  do {                                                                  \
    if (const Status status = (__VA_ARGS__); !status.ok()) [[unlikely]] \
      return Raise(status);                                             \
  } while (false)

namespace tailor::python {
namespace {

// Each check takes the GIL, which may mean waiting for another thread.
constexpr std::chrono::milliseconds kSignalCheckInterval(100);

// A run this short keeps the GIL. Releasing it would cost a good part of the run, and gain other threads nothing.
constexpr std::chrono::microseconds kBriefRun(5);
constexpr int kTimedRuns = 16;  // after each allocation; the first few find the caches cold

bool HasControlFlow(const Graph& graph) {
  for (const Subgraph& subgraph : graph.subgraphs) {
    for (const Node& node : subgraph.nodes) {
      if (node.op == OpCode::IF || node.op == OpCode::WHILE) return true;
    }
  }
  return false;
}

// Copies what it needs, since a step with data-dependent shapes may be gone when the run ends.
struct StepLog final : StepObserver {
  struct Entry {
    const char* kernel;
    std::vector<int> nodes;
    Shape shape;
    DataType type;
    long long multiplies, nanoseconds;
  };

  void Ran(const Step& step, int64_t nanoseconds) override {
    entries.push_back({step.kernel ? step.kernel : step.kind, step.nodes,
                       step.outputs.empty() ? Shape() : step.outputs[0]->shape,
                       step.inputs.empty() ? DataType::kFloat32 : step.inputs[0]->type, step.multiplies, nanoseconds});
  }

  std::vector<Entry> entries;
};

Status Fill(Value& value, std::string_view content) {
  if (value.type == DataType::kString) TAILOR_TRY(value.Resize(Shape(value.shape), content.size()));
  if (content.size() != value.bytes) {
    return Error(StatusCode::kInvalidArgument, "Cannot set tensor: it has %zu bytes, not %zu", value.bytes,
                 content.size());
  }
  if (value.bytes) std::memcpy(value.data, content.data(), value.bytes);
  return {};
}

}  // namespace

Status Session::CheckIdle() const {
  TAILOR_REQUIRE(activity_ == Activity::kIdle,
                 "concurrent use: this interpreter is running in another call; give each thread its own clone()");
  return {};
}

Status Session::CheckMovable(int64_t subgraph) const {
  TAILOR_TRY(CheckIdle());
  TAILOR_REQUIRE(views_ == 0,
                 "There is at least 1 reference to internal data in the interpreter: an array from tensor()(), or a "
                 "slice of one. Keep the function that tensor() returns, and delete or copy its arrays.");
  return CheckSubgraph(interpreter_->graph(), subgraph);
}

template <class Work>
Status Session::While(Activity activity, const Work& work) {
  activity_ = activity;
  Status status = work();
  activity_ = Activity::kIdle;
  interpreter_->environment().cancelled.store(false, std::memory_order_relaxed);
  // The planner may have got past the failure of an op in Python, but its exception is still to be raised.
  if (has_custom_ops_ && PyErr_Occurred()) return Error("interrupted");
  return status;
}

template <class Work>
Status Session::WithoutGil(Activity activity, const Work& work) {
  return While(activity, [&] {
    released_thread_ = PyEval_SaveThread();
    Status status = work();
    RetakeGil(std::exchange(released_thread_, nullptr));
    return status;
  });
}

// Reaching an intermediate tensor plans and runs again, which may run Python code, and so other threads.
Status Session::Reach(int64_t tensor, int64_t subgraph, bool writing, Value*& value) {
  TAILOR_TRY(CheckIdle());
  TAILOR_TRY(CheckTensor(interpreter_->graph(), tensor, subgraph));
  Executor& executor = interpreter_->executor(subgraph);
  return While(Activity::kChangingShapes, [&] {
    if (writing) return executor.Write(tensor, value);
    const Value* found = nullptr;
    Status status = executor.Read(tensor, found);
    value = const_cast<Value*>(found);
    return status;
  });
}

bool Session::SignalRaised() {
  const auto now = std::chrono::steady_clock::now();
  if (now < next_signal_check_) return false;
  next_signal_check_ = now + kSignalCheckInterval;
  if (released_thread_) RetakeGil(released_thread_);
  const bool raised = PyErr_CheckSignals() < 0;
  if (released_thread_) PyEval_SaveThread();
  return raised;
}

PyObject* Session::Open(const ModelFile& file, Options options, const c::CustomOps& custom_ops,
                        const Delegate* delegate) {
  TRY_OR_RAISE(custom_ops.CopyTo(options));
  if (delegate) TRY_OR_RAISE(delegate->Extend(SelectedOps(), options, delegated_ops_));
  has_custom_ops_ = !options.custom_ops.empty();
  time_varies_ = delegate || has_custom_ops_ || HasControlFlow(file.model()->graph());
  options.interrupted = [this] { return SignalRaised(); };
  const Registry& registry = delegate ? *delegated_ops_ : SelectedOps();
  return NoneOrRaise(Interpreter::Create(file.model(), registry, std::move(options), interpreter_));
}

PyObject* Session::Allocate(int64_t subgraph) {
  TRY_OR_RAISE(CheckMovable(subgraph));
  Executor& executor = interpreter_->executor(subgraph);
  if (executor.allocated()) return Py_NewRef(Py_None);
  brief_subgraph_ = -1;
  timed_runs_left_ = kTimedRuns;
  return NoneOrRaise(WithoutGil(Activity::kChangingShapes, [&] { return executor.Allocate(); }));
}

Status Session::Run(int64_t subgraph, StepObserver* observer) {
  TAILOR_TRY(CheckMovable(subgraph));
  Executor& executor = interpreter_->executor(subgraph);
  if (subgraph == brief_subgraph_) return executor.Invoke(observer);
  const bool fixed = executor.has_static_shapes();
  return WithoutGil(fixed ? Activity::kRunningFixedShapes : Activity::kChangingShapes, [&] {
    if (!fixed || time_varies_ || timed_runs_left_ == 0) return executor.Invoke(observer);
    --timed_runs_left_;
    const auto start = std::chrono::steady_clock::now();
    TAILOR_TRY(executor.Invoke(observer));
    if (std::chrono::steady_clock::now() - start < kBriefRun) brief_subgraph_ = subgraph;
    return Status();
  });
}

PyObject* Session::Invoke(int64_t subgraph) { return NoneOrRaise(Run(subgraph, nullptr)); }

PyObject* Session::Peak(int element_size) {
  const Environment& environment = interpreter_->environment();
  return PyFloat_FromDouble(MeasurePeak(environment.isa, element_size) * environment.pool.threads());
}

PyObject* Session::Profile(int64_t subgraph) {
  StepLog log;
  TRY_OR_RAISE(Run(subgraph, &log));
  return List(log.entries, [](const StepLog::Entry& entry) {
    return Py_BuildValue("sNNsLL", entry.kernel, List(entry.nodes, PyLong_FromLong), numpy::Vector(entry.shape),
                         Name(entry.type), entry.multiplies, entry.nanoseconds);
  });
}

PyObject* Session::Resize(int64_t tensor, int64_t subgraph, const Shape& shape, bool strict) {
  TRY_OR_RAISE(CheckMovable(subgraph));
  Status resized = CheckTensor(interpreter_->graph(), tensor, subgraph);
  if (resized.ok()) resized = interpreter_->executor(subgraph).Resize(tensor, shape, strict);
  return NoneOrRaise(resized.ok() ? Status() : Error("%s", resized.message()));  // always a RuntimeError, as in LiteRT
}

PyObject* Session::ResetVariables() {
  TRY_OR_RAISE(CheckIdle());
  interpreter_->executor().ResetVariables();
  for (const Signature& signature : interpreter_->graph().signatures) {
    interpreter_->executor(signature.subgraph).ResetVariables();
  }
  return Py_NewRef(Py_None);
}

void Session::Cancel() {
  if (activity_ != Activity::kIdle) interpreter_->environment().cancelled = true;
}

PyObject* Session::Details(int64_t tensor, int64_t subgraph) {
  if (activity_ == Activity::kChangingShapes) return Raise(CheckIdle());
  TRY_OR_RAISE(CheckTensor(interpreter_->graph(), tensor, subgraph));
  return DetailsOf(interpreter_->graph().subgraphs[subgraph].tensors[tensor], tensor,
                   interpreter_->shape(tensor, subgraph));
}

PyObject* Session::Write(int64_t tensor, int64_t subgraph, PyObject* array) {
  Value* value;
  TRY_OR_RAISE(Reach(tensor, subgraph, true, value));
  if (!numpy::Matches(array, value->type, value->shape)) return Py_NewRef(Py_False);
  activity_ = Activity::kRunningFixedShapes;
  const bool copied = numpy::CopyElements(array, value->type, value->shape, {value->data, value->bytes});
  activity_ = Activity::kIdle;
  return copied ? Py_NewRef(Py_True) : nullptr;
}

PyObject* Session::WriteBytes(int64_t tensor, int64_t subgraph, std::string_view content) {
  Value* value;
  TRY_OR_RAISE(Reach(tensor, subgraph, true, value));
  return NoneOrRaise(Fill(*value, content));
}

PyObject* Session::Read(int64_t tensor, int64_t subgraph) {
  Value* value;
  TRY_OR_RAISE(Reach(tensor, subgraph, false, value));
  if (!numpy::DtypeOf(value->type)) return Bytes(value->data, value->bytes);
  return value->rank() ? numpy::Copy(value->type, value->shape, value->data) : numpy::Scalar(value->type, value->data);
}

PyObject* Session::View(int64_t tensor, bool writable, PyObject* self) {
  Value* value;
  TRY_OR_RAISE(Reach(tensor, 0, writable, value));
  if (!numpy::DtypeOf(value->type)) {
    return Raise(Error(StatusCode::kInvalidArgument, "a %s tensor has no view; use get_tensor", Name(value->type)));
  }
  PyObject* guard = PyCapsule_New(this, nullptr, [](PyObject* capsule) {
    --static_cast<Session*>(PyCapsule_GetPointer(capsule, nullptr))->views_;
    Py_DecRef(static_cast<PyObject*>(PyCapsule_GetContext(capsule)));
  });
  if (!guard) return nullptr;
  ++views_;
  PyCapsule_SetContext(guard, Py_NewRef(self));
  const bool is_constant = value->root()->constant != nullptr;
  return numpy::View(value->type, value->shape, value->data, !is_constant, guard);
}

PyObject* Session::PlanFacts(int64_t subgraph) {
  TRY_OR_RAISE(CheckIdle());
  TRY_OR_RAISE(CheckSubgraph(interpreter_->graph(), subgraph));
  const Executor& executor = interpreter_->executor(subgraph);
  return Py_BuildValue("NnN", PyBool_FromLong(executor.allocated()), static_cast<Py_ssize_t>(executor.arena_bytes()),
                       List(executor.variables(), PyLong_FromLong));
}

PyObject* Session::SaveResources() {
  TRY_OR_RAISE(CheckIdle());
  return List(interpreter_->environment().resources, [](const auto& resource) {
    const Value& value = resource->value;
    if (!value.data) return Py_NewRef(Py_None);
    return Py_BuildValue("NiNN", Bytes(resource->name.data(), resource->name.size()), static_cast<int>(value.type),
                         List(std::span(value.shape.begin(), value.shape.end()), PyLong_FromLong),
                         Bytes(value.data, value.bytes));
  });
}

PyObject* Session::RestoreResource(std::string_view name, int type, const Shape& shape, std::string_view content) {
  TRY_OR_RAISE(CheckIdle());
  if (type < 0 || type >= kNumDataTypes) return Raise(Error(StatusCode::kInvalidArgument, "unknown type %d", type));
  Environment& environment = interpreter_->environment();
  Value& value = environment.resources[environment.FindOrAddResource(std::string(name))]->value;
  value.type = static_cast<DataType>(type);
  TRY_OR_RAISE(value.Resize(shape));
  return NoneOrRaise(Fill(value, content));
}

}  // namespace tailor::python
