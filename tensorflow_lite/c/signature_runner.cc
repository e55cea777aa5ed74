#include "tensorflow_lite/c/interpreter.h"

using tailor::c::NameIndex;

namespace {

NameIndex TensorsByName(const std::vector<tailor::Signature::Binding>& bindings) {
  NameIndex index(bindings.size());
  for (size_t i = 0; i < bindings.size(); ++i) index.Set(i, bindings[i].name.c_str(), bindings[i].tensor);
  index.Sort();
  return index;
}

}  // namespace

struct TfLiteSignatureRunner {
  const char* NameAt(const NameIndex& side, int32_t position) const {
    return interpreter.Has("names", side.entries().size(), position) ? side.entries()[position].name : nullptr;
  }

  // A file can bind an input's name to any tensor, even a constant, which the caller would then write to.
  int Find(const NameIndex& side, const char* name) const {
    const int index = name ? side.Find(name) : -1;
    if (index >= 0 && (&side == &outputs || endpoint.IsInput(index))) return index;
    interpreter.reporter.Report(
        tailor::Error("the signature has no %s named \"%s\"", &side == &inputs ? "input" : "output", name ? name : ""));
    return tailor::kNoTensor;
  }

  TfLiteTensor* TensorNamed(const NameIndex& side, const char* name) const {
    const int index = Find(side, name);
    return index == tailor::kNoTensor ? nullptr : endpoint.tensor(index);
  }

  const TfLiteInterpreter& interpreter;
  tailor::c::Endpoint& endpoint;
  NameIndex inputs, outputs;
};

int32_t TfLiteInterpreterGetSignatureCount(const TfLiteInterpreter* interpreter) {
  return interpreter->core->graph().signatures.size();
}

const char* TfLiteInterpreterGetSignatureKey(const TfLiteInterpreter* interpreter, int32_t position) {
  const auto& signatures = interpreter->core->graph().signatures;
  return interpreter->Has("signatures", signatures.size(), position) ? signatures[position].key.c_str() : nullptr;
}

TfLiteSignatureRunner* TfLiteInterpreterGetSignatureRunner(const TfLiteInterpreter* interpreter, const char* key) {
  const auto& signatures = interpreter->core->graph().signatures;
  // A null key stands for the first signature.
  const size_t position = key ? interpreter->signatures.Find(key) : 0;
  if (position >= signatures.size()) {
    interpreter->reporter.Report(tailor::Error("the model has no signature \"%s\"", key ? key : ""));
    return nullptr;
  }
  const tailor::Signature& signature = signatures[position];
  return new TfLiteSignatureRunner{*interpreter, interpreter->endpoint(signature.subgraph),
                                   TensorsByName(signature.inputs), TensorsByName(signature.outputs)};
}

void TfLiteSignatureRunnerDelete(TfLiteSignatureRunner* runner) { delete runner; }

size_t TfLiteSignatureRunnerGetInputCount(const TfLiteSignatureRunner* runner) {
  return runner->inputs.entries().size();
}

size_t TfLiteSignatureRunnerGetOutputCount(const TfLiteSignatureRunner* runner) {
  return runner->outputs.entries().size();
}

const char* TfLiteSignatureRunnerGetInputName(const TfLiteSignatureRunner* runner, int32_t position) {
  return runner->NameAt(runner->inputs, position);
}

const char* TfLiteSignatureRunnerGetOutputName(const TfLiteSignatureRunner* runner, int32_t position) {
  return runner->NameAt(runner->outputs, position);
}

TfLiteTensor* TfLiteSignatureRunnerGetInputTensor(TfLiteSignatureRunner* runner, const char* name) {
  return runner->TensorNamed(runner->inputs, name);
}

const TfLiteTensor* TfLiteSignatureRunnerGetOutputTensor(const TfLiteSignatureRunner* runner, const char* name) {
  return runner->TensorNamed(runner->outputs, name);
}

TfLiteStatus TfLiteSignatureRunnerResizeInputTensor(TfLiteSignatureRunner* runner, const char* name, const int* dims,
                                                    int32_t rank) {
  const int index = runner->Find(runner->inputs, name);
  return index == tailor::kNoTensor ? kTfLiteError : runner->endpoint.Resize(index, dims, rank);
}

TfLiteStatus TfLiteSignatureRunnerAllocateTensors(TfLiteSignatureRunner* runner) { return runner->endpoint.Allocate(); }

TfLiteStatus TfLiteSignatureRunnerInvoke(TfLiteSignatureRunner* runner) { return runner->endpoint.Invoke(); }
