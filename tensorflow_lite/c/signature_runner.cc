#include <algorithm>

#include "tensorflow_lite/c/interpreter.h"

namespace {

using Bindings = std::vector<const tailor::Signature::Binding*>;

Bindings SortedByName(const std::vector<tailor::Signature::Binding>& bindings) {
  Bindings sorted;
  for (const auto& binding : bindings) sorted.push_back(&binding);
  // A heap sort is a fraction of std::sort's code.
  std::partial_sort(sorted.begin(), sorted.end(), sorted.end(), [](auto* a, auto* b) { return a->name < b->name; });
  return sorted;
}

}  // namespace

struct TfLiteSignatureRunner {
  const char* NameAt(const Bindings& side, int32_t position) const {
    return interpreter.Has("names", side.size(), position) ? side[position]->name.c_str() : nullptr;
  }

  int Find(const Bindings& side, const char* name) const {
    for (const auto* binding : side) {
      if (name && binding->name == name) return binding->tensor;
    }
    interpreter.reporter.Report(
        tailor::Error("the signature has no %s named \"%s\"", &side == &inputs ? "input" : "output", name ? name : ""));
    return tailor::kNoTensor;
  }

  TfLiteTensor* TensorNamed(const Bindings& side, const char* name) const {
    const int index = Find(side, name);
    return index == tailor::kNoTensor ? nullptr : endpoint.tensor(index);
  }

  const TfLiteInterpreter& interpreter;
  tailor::c::Endpoint& endpoint;
  Bindings inputs, outputs;
};

int32_t TfLiteInterpreterGetSignatureCount(const TfLiteInterpreter* interpreter) {
  return interpreter->core->graph().signatures.size();
}

const char* TfLiteInterpreterGetSignatureKey(const TfLiteInterpreter* interpreter, int32_t position) {
  const auto& signatures = interpreter->core->graph().signatures;
  return interpreter->Has("signatures", signatures.size(), position) ? signatures[position].key.c_str() : nullptr;
}

TfLiteSignatureRunner* TfLiteInterpreterGetSignatureRunner(const TfLiteInterpreter* interpreter, const char* key) {
  for (const tailor::Signature& signature : interpreter->core->graph().signatures) {
    // A null key stands for the first signature.
    if (key && signature.key != key) continue;
    return new TfLiteSignatureRunner{*interpreter, interpreter->endpoint(signature.subgraph),
                                     SortedByName(signature.inputs), SortedByName(signature.outputs)};
  }
  interpreter->reporter.Report(tailor::Error("the model has no signature \"%s\"", key ? key : ""));
  return nullptr;
}

void TfLiteSignatureRunnerDelete(TfLiteSignatureRunner* runner) { delete runner; }

size_t TfLiteSignatureRunnerGetInputCount(const TfLiteSignatureRunner* runner) { return runner->inputs.size(); }

size_t TfLiteSignatureRunnerGetOutputCount(const TfLiteSignatureRunner* runner) { return runner->outputs.size(); }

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
