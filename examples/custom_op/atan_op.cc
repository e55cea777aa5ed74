// A custom op as a pybind11 module of its own. It needs one header, and links to nothing of tflite-tailor's.
//
//   import atan_op
//   InterpreterWithCustomOps([atan_op.register], model_path="model.tflite")
#include <pybind11/pybind11.h>

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <cstdio>

#include "tensorflow/lite/c/tailor_op.h"

namespace {

TfLiteStatus Prepare(TailorNode* node) {
  if (node->num_inputs != 1 || node->num_outputs != 1 || node->inputs[0]->type != kTfLiteFloat32 ||
      node->outputs[0]->type != kTfLiteFloat32) {
    std::snprintf(node->error, sizeof(node->error), "Atan takes one float32 tensor and gives one");
    return kTfLiteError;
  }
  node->outputs[0]->rank = node->inputs[0]->rank;
  std::copy_n(node->inputs[0]->dims, TAILOR_MAX_RANK, node->outputs[0]->dims);
  return kTfLiteOk;
}

TfLiteStatus Invoke(TailorNode* node) {
  const auto* input = static_cast<const float*>(node->inputs[0]->data);
  auto* output = static_cast<float*>(node->outputs[0]->data);
  std::transform(input, input + node->inputs[0]->bytes / sizeof(float), output, [](float x) { return std::atan(x); });
  return kTfLiteOk;
}

}  // namespace

PYBIND11_MODULE(atan_op, module) {
  module.def("register", [](uintptr_t address) {
    const TailorOp op{.version = TAILOR_OP_VERSION, .name = "Atan", .prepare = Prepare, .invoke = Invoke};
    auto* registry = reinterpret_cast<TailorOpRegistry*>(address);
    registry->add(registry, &op);
  });
}
