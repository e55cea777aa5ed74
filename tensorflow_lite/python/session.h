// An interpreter as Python sees it: NumPy arrays in and out, the GIL released while it works, and misuse refused.
// _core.pyi documents the results.
#pragma once

#include <Python.h>

#include <chrono>
#include <memory>
#include <string_view>

#include "tensorflow_lite/c/custom_ops.h"
#include "tensorflow_lite/python/model_file.h"
#include "tensorflow_lite/runtime/delegate.h"
#include "tensorflow_lite/runtime/interpreter.h"

namespace tailor::python {

class Session {
 public:
  PyObject* Open(const ModelFile& file, Options options, const c::CustomOps& custom_ops, const Delegate* delegate);

  PyObject* Allocate(int64_t subgraph);
  PyObject* Invoke(int64_t subgraph);
  PyObject* Peak(int element_size);
  PyObject* Profile(int64_t subgraph);
  PyObject* Resize(int64_t tensor, int64_t subgraph, const Shape& shape, bool strict);
  PyObject* ResetVariables();
  void Cancel();

  PyObject* Details(int64_t tensor, int64_t subgraph);
  // False if `array` needs converting or does not fit.
  PyObject* Write(int64_t tensor, int64_t subgraph, PyObject* array);
  PyObject* Read(int64_t tensor, int64_t subgraph);
  // `self` is the Python object that holds this session.
  PyObject* View(int64_t tensor, bool writable, PyObject* self);
  PyObject* WriteBytes(int64_t tensor, int64_t subgraph, std::string_view content);
  PyObject* PlanFacts(int64_t subgraph);
  PyObject* SaveResources();
  PyObject* RestoreResource(std::string_view name, int type, const Shape& shape, std::string_view content);

 private:
  enum class Activity { kIdle, kRunningFixedShapes, kChangingShapes };

  Status CheckIdle() const;
  // For calls after which tensors may lie elsewhere.
  Status CheckMovable(int64_t subgraph) const;
  Status Reach(int64_t tensor, int64_t subgraph, bool writing, Value*& value);
  Status Run(int64_t subgraph, StepObserver* observer);
  template <class Work>
  Status While(Activity activity, const Work& work);
  template <class Work>
  Status WithoutGil(Activity activity, const Work& work);
  bool SignalRaised();

  std::shared_ptr<const Registry> delegated_ops_;
  std::unique_ptr<Interpreter> interpreter_;
  // The GIL guards these two.
  Activity activity_ = Activity::kIdle;
  int views_ = 0;
  PyThreadState* released_thread_ = nullptr;  // of the caller, while it works without the GIL
  bool has_custom_ops_ = false;
  bool time_varies_ = false;  // with more than the shapes
  int timed_runs_left_ = 0;
  int64_t brief_subgraph_ = -1;
  std::chrono::steady_clock::time_point next_signal_check_;
};

}  // namespace tailor::python
