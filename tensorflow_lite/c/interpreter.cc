#include "tensorflow_lite/c/interpreter.h"

#include "tensorflow/lite/c/c_api_experimental.h"
#include "tensorflow_lite/c/options.h"
#include "tensorflow_lite/runtime/registry.h"

using tailor::Status;

struct TfLiteModel {
  std::shared_ptr<const tailor::Model> model;
};

namespace {

TfLiteModel* ModelOrNull(const Status& status, const TfLiteModel& loaded) {
  return tailor::c::ErrorReporter().Report(status) == kTfLiteOk ? new TfLiteModel(loaded) : nullptr;
}

Status Start(TfLiteInterpreter& interpreter, const TfLiteModel* model, const TfLiteInterpreterOptions* given) {
  TAILOR_REQUIRE(model, "the model is null");
  tailor::Options options;
  if (given) TAILOR_TRY(given->Resolve(model->model->graph(), options));
  TAILOR_TRY(tailor::Interpreter::Create(model->model, tailor::SelectedOps(), std::move(options), interpreter.core));
  const tailor::Graph& graph = model->model->graph();
  interpreter.endpoints.resize(graph.subgraphs.size());
  interpreter.main = &interpreter.endpoint(0);
  interpreter.signatures = tailor::c::NameIndex(graph.signatures.size());
  for (size_t i = 0; i < graph.signatures.size(); ++i)
    interpreter.signatures.Set(i, graph.signatures[i].key.c_str(), i);
  interpreter.signatures.Sort();
  return {};
}

TfLiteTensor* TensorAt(const TfLiteInterpreter* interpreter, const char* side,
                       const std::vector<TfLiteTensor*>& tensors, int32_t position) {
  return interpreter->Has(side, tensors.size(), position) ? tensors[position] : nullptr;
}

}  // namespace

tailor::c::Endpoint& TfLiteInterpreter::endpoint(int subgraph) const {
  if (!endpoints[subgraph]) endpoints[subgraph] = std::make_unique<tailor::c::Endpoint>(*core, subgraph, reporter);
  return *endpoints[subgraph];
}

void TfLiteInterpreter::ReportPosition(const char* things, size_t count, int32_t position) const {
  reporter.Report(tailor::Error("position %d is not among the %zu %s", position, count, things));
}

const char* TfLiteVersion() { return "2.19.0+tailor"; }

TfLiteModel* TfLiteModelCreate(const void* data, size_t size) {
  TfLiteModel loaded;
  return ModelOrNull(
      data ? tailor::Model::FromBytes(data, size, nullptr, loaded.model) : tailor::Error("the data is null"), loaded);
}

TfLiteModel* TfLiteModelCreateFromFile(const char* utf8_path) {
  TfLiteModel loaded;
  return ModelOrNull(utf8_path ? tailor::Model::FromFile(utf8_path, loaded.model) : tailor::Error("the path is null"),
                     loaded);
}

void TfLiteModelDelete(TfLiteModel* model) { delete model; }

TfLiteInterpreter* TfLiteInterpreterCreate(const TfLiteModel* model, const TfLiteInterpreterOptions* options) {
  auto interpreter = std::make_unique<TfLiteInterpreter>();
  if (options) interpreter->reporter = options->reporter;
  return interpreter->reporter.Report(Start(*interpreter, model, options)) == kTfLiteOk ? interpreter.release()
                                                                                        : nullptr;
}

void TfLiteInterpreterDelete(TfLiteInterpreter* interpreter) { delete interpreter; }

int32_t TfLiteInterpreterGetInputTensorCount(const TfLiteInterpreter* interpreter) {
  return interpreter->main->inputs.size();
}

int32_t TfLiteInterpreterGetOutputTensorCount(const TfLiteInterpreter* interpreter) {
  return interpreter->main->outputs.size();
}

TfLiteTensor* TfLiteInterpreterGetInputTensor(const TfLiteInterpreter* interpreter, int32_t position) {
  return TensorAt(interpreter, "inputs", interpreter->main->inputs, position);
}

const TfLiteTensor* TfLiteInterpreterGetOutputTensor(const TfLiteInterpreter* interpreter, int32_t position) {
  return TensorAt(interpreter, "outputs", interpreter->main->outputs, position);
}

TfLiteStatus TfLiteInterpreterResizeInputTensor(TfLiteInterpreter* interpreter, int32_t position, const int* dims,
                                                int32_t rank) {
  if (!interpreter->Has("inputs", interpreter->main->inputs.size(), position)) return kTfLiteError;
  return interpreter->main->Resize(interpreter->core->graph().subgraphs[0].inputs[position], dims, rank);
}

TfLiteStatus TfLiteInterpreterAllocateTensors(TfLiteInterpreter* interpreter) { return interpreter->main->Allocate(); }

TfLiteStatus TfLiteInterpreterInvoke(TfLiteInterpreter* interpreter) { return interpreter->main->Invoke(); }

TfLiteStatus TfLiteInterpreterResetVariableTensors(TfLiteInterpreter* interpreter) {
  interpreter->core->executor().ResetVariables();
  return kTfLiteOk;
}

void TailorInterpreterCancel(TfLiteInterpreter* interpreter) { interpreter->core->environment().cancelled = true; }
