#include "tensorflow_lite/c/options.h"

#include <algorithm>

#include "tensorflow/lite/c/c_api_experimental.h"
#include "tensorflow/lite/delegates/xnnpack/xnnpack_delegate.h"
#include "tensorflow_lite/c/registration.h"

namespace {

// Every delegate starts with a pointer. Ours point here, which tells them from those of other libraries.
constexpr char kOwnDelegate = 0;

}  // namespace

struct TfLiteDelegate {
  const void* maker;
  int threads;
};

tailor::Status TfLiteInterpreterOptions::Resolve(const tailor::Graph& graph, tailor::Options& options) const {
  TAILOR_REQUIRE(!has_foreign_delegate, "tflite-tailor cannot run TensorFlow Lite's delegates");
  for (const Replacement& replaced : replaced_builtins) {
    for (const tailor::Subgraph& subgraph : graph.subgraphs) {
      for (const tailor::Node& node : subgraph.nodes) {
        TAILOR_REQUIRE(
            node.op != replaced.op || node.version < replaced.min_version || node.version > replaced.max_version,
            "the builtin op %s cannot be replaced; only custom ops can be added", node.name().c_str());
      }
    }
  }
  options.threads = std::max({1, threads, delegate_threads});
  return custom_ops.CopyTo(options);
}

TfLiteInterpreterOptions* TfLiteInterpreterOptionsCreate() { return new TfLiteInterpreterOptions(); }

void TfLiteInterpreterOptionsDelete(TfLiteInterpreterOptions* options) { delete options; }

void TfLiteInterpreterOptionsSetNumThreads(TfLiteInterpreterOptions* options, int32_t threads) {
  options->threads = threads;
}

void TfLiteInterpreterOptionsAddDelegate(TfLiteInterpreterOptions* options, TfLiteDelegate* delegate) {
  if (delegate && delegate->maker == &kOwnDelegate) {
    options->delegate_threads = delegate->threads;
  } else {
    options->has_foreign_delegate = true;
  }
}

void TfLiteInterpreterOptionsSetErrorReporter(TfLiteInterpreterOptions* options,
                                              void (*reporter)(void*, const char*, va_list), void* user_data) {
  options->reporter = {reporter, user_data};
}

void TfLiteInterpreterOptionsAddCustomOp(TfLiteInterpreterOptions* options, const char* name,
                                         const TfLiteRegistration* registration, int32_t min_version,
                                         int32_t max_version) {
  tailor::c::AddRegistration(options->custom_ops, name, registration, min_version, max_version);
}

void TfLiteInterpreterOptionsAddBuiltinOp(TfLiteInterpreterOptions* options, TfLiteBuiltinOperator op,
                                          const TfLiteRegistration*, int32_t min_version, int32_t max_version) {
  options->replaced_builtins.push_back({static_cast<tailor::OpCode>(op), min_version, max_version});
}

void TfLiteInterpreterOptionsSetUseNNAPI(TfLiteInterpreterOptions*, bool) {}

TailorOpRegistry* TailorInterpreterOptionsGetOpRegistry(TfLiteInterpreterOptions* options) {
  return &options->custom_ops;
}

TfLiteXNNPackDelegateOptions TfLiteXNNPackDelegateOptionsDefault() { return {}; }

TfLiteDelegate* TfLiteXNNPackDelegateCreate(const TfLiteXNNPackDelegateOptions* options) {
  return new TfLiteDelegate{&kOwnDelegate, options ? options->num_threads : 1};
}

void TfLiteXNNPackDelegateDelete(TfLiteDelegate* delegate) { delete delegate; }
