#include <algorithm>

#include "tensorflow_lite/graph/c/graph.h"

using namespace tailor;
using namespace tailor::graph;
using namespace tailor::graph::c;

struct TF_SessionOptions : Settings {};

struct TF_Session {
  TF_Graph* graph;
  Settings settings;
  std::atomic<bool> closed = false;
  std::mutex mutex;
  std::map<std::pair<Refs, Refs>, FunctionRef> functions;  // by feeds and fetches
};

namespace {

Status Run(TF_Session& session, const TF_Output* inputs, FunctionParts parts, const Refs& values, Refs& results) {
  FunctionRef function;
  {
    const std::lock_guard lock(session.mutex);
    FunctionRef& known = session.functions[{parts.inputs, parts.outputs}];
    for (size_t i = 0; !known && i < values.size(); ++i) parts.input_names.push_back(inputs[i].oper->op.name);
    if (!known) TAILOR_TRY(MakeFunction(std::move(parts), known));
    function = known;
  }
  return RunFunction(*function, session.settings, values, results);
}

}  // namespace

TF_SessionOptions* TF_NewSessionOptions() { return new TF_SessionOptions; }
void TF_DeleteSessionOptions(TF_SessionOptions* options) { delete options; }
void TailorSessionOptionsSetThreads(TF_SessionOptions* options, int threads) { options->threads = threads; }
void TailorSessionOptionsSetRewrites(TF_SessionOptions* options, unsigned char enable) { options->rewrite = enable; }

TF_Session* TF_NewSession(TF_Graph* graph, const TF_SessionOptions* options, TF_Status* status) {
  if (!Report(graph ? Status() : Error("the graph is null"), status)) return nullptr;
  ++graph->owners;
  return new TF_Session{graph, options ? Settings(*options) : Settings()};
}

void TF_CloseSession(TF_Session* session, TF_Status* status) {
  session->closed = true;
  Report({}, status);
}

void TF_DeleteSession(TF_Session* session, TF_Status* status) {
  if (session) session->graph->Release();
  delete session;
  Report({}, status);
}

void TF_SessionRun(TF_Session* session, const TF_Buffer* run_options, const TF_Output* inputs,
                   TF_Tensor* const* input_values, int num_inputs, const TF_Output* outputs, TF_Tensor** output_values,
                   int num_outputs, const TF_Operation* const* targets, int num_targets, TF_Buffer* run_metadata,
                   TF_Status* status) {
  std::fill_n(output_values, num_outputs, nullptr);
  if (session->closed) return TF_SetStatus(status, TF_CANCELLED, "the session has been closed");
  const auto run = [&]() -> Status {
    TAILOR_REQUIRE(!(run_options && run_options->length) && !(run_metadata && run_metadata->data),
                   "`run_options` and `run_metadata` must be null or empty");
    FunctionParts parts{"the session"};
    Refs values, results;
    TAILOR_TRY(session->graph->Resolve(inputs, num_inputs, parts.inputs).Within("a feed"));
    TAILOR_TRY(session->graph->Resolve(outputs, num_outputs, parts.outputs).Within("a fetch"));
    for (int i = 0; i < num_targets; ++i) {
      const TF_Output first{const_cast<TF_Operation*>(targets[i]), 0};
      TAILOR_TRY(session->graph->Resolve(&first, 1, parts.outputs).Within("a target"));
    }
    for (int i = 0; i < num_inputs; ++i) TAILOR_TRY(FromC(input_values[i], values.emplace_back()));
    TAILOR_TRY(Run(*session, inputs, std::move(parts), values, results));
    for (int i = 0; i < num_outputs; ++i) TAILOR_TRY(ToC(*results[i], output_values[i]));
    return {};
  };
  if (Report(run(), status)) return;
  for (int i = 0; i < num_outputs; ++i) TF_DeleteTensor(std::exchange(output_values[i], nullptr));
}

TF_DeviceList* TF_SessionListDevices(TF_Session*, TF_Status* status) {
  Report({}, status);
  return new TF_DeviceList;
}
