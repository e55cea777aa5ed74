#include "tensorflow_lite/graph/c/graph.h"
#include "tensorflow_lite/graph/compose.h"

using namespace tailor;
using namespace tailor::graph;
using namespace tailor::graph::c;

namespace {

TF_Output* AddParameters(TF_Graph& graph, const Refs& state) {
  auto* parameters = new TF_Output[state.size()];
  for (size_t i = 0; i < state.size(); ++i) {
    const auto placeholder = PlaceholderLike(*state[i]);
    placeholder->tensor.name = Format("loop_input_%zu", i);
    parameters[i] = {graph.Add({.op = {"Placeholder", placeholder->tensor.name}, .outputs = {placeholder}}), 0};
  }
  return parameters;
}

Status FinishWhile(const TF_WhileParams& loop, TF_Output* outputs) {
  TAILOR_REQUIRE(loop.cond_graph && loop.cond_graph->parent, "its parameters do not come from TF_NewWhile");
  TAILOR_REQUIRE(loop.name && loop.cond_output.oper, "`name` and `cond_output` must be set");
  const size_t count = loop.ninputs;
  TF_Function condition{.name = Format("%s_condition", loop.name)}, body{.name = Format("%s_body", loop.name)};
  TAILOR_TRY(
      ToFunction(*loop.cond_graph, nullptr, {loop.cond_inputs, count}, {&loop.cond_output, 1}, nullptr, condition)
          .Within("`cond_output`"));
  TAILOR_TRY(ToFunction(*loop.body_graph, nullptr, {loop.body_inputs, count}, {loop.body_outputs, count}, nullptr, body)
                 .Within("`body_outputs`"));
  TF_Graph& graph = *loop.cond_graph->parent;
  const std::lock_guard lock(graph.mutex);
  TF_Operation operation{.op = {"While", loop.name}, .inputs = loop.cond_graph->loop_inputs};
  TAILOR_TRY(graph.CheckNewName(loop.name));
  TAILOR_TRY(graph.Resolve(operation.inputs.data(), loop.ninputs, operation.op.inputs));
  const Context::Scope scope(graph.context, Format("operation %s", loop.name));
  TAILOR_TRY(While(graph.context, condition.function, body.function, operation.op.inputs, operation.outputs));
  TF_Operation* added = graph.Add(std::move(operation));
  for (int i = 0; i < loop.ninputs; ++i) outputs[i] = {added, i};
  return {};
}

}  // namespace

TF_WhileParams TF_NewWhile(TF_Graph* graph, TF_Output* inputs, int num_inputs, TF_Status* status) {
  Refs state;
  if (!Report(num_inputs > 0 ? graph->Resolve(inputs, num_inputs, state) : Error("a loop needs an input"), status))
    return {};
  TF_Graph *condition = TF_NewGraph(), *body = TF_NewGraph();
  condition->parent = graph;
  condition->loop_inputs.assign(inputs, inputs + num_inputs);
  const std::lock_guard lock(graph->mutex);
  condition->library = body->library = graph->library;
  return {num_inputs,
          condition,
          AddParameters(*condition, state),
          {},
          body,
          AddParameters(*body, state),
          new TF_Output[num_inputs]()};
}

void TF_FinishWhile(const TF_WhileParams* parameters, TF_Status* status, TF_Output* outputs) {
  Report(FinishWhile(*parameters, outputs).Within("cannot make the loop"), status);
  TF_AbortWhile(parameters);
}

void TF_AbortWhile(const TF_WhileParams* parameters) {
  TF_DeleteGraph(parameters->cond_graph);
  TF_DeleteGraph(parameters->body_graph);
  delete[] parameters->cond_inputs;
  delete[] parameters->body_inputs;
  delete[] parameters->body_outputs;
}
