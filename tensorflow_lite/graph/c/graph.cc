#include "tensorflow_lite/graph/c/graph.h"

#include <algorithm>

using namespace tailor;
using namespace tailor::graph;
using namespace tailor::graph::c;

struct TF_OperationDescription : TF_Operation {};

std::string tailor::graph::c::Describe(TF_Output output) {
  return Format("%s:%d", output.oper->op.name.c_str(), output.index);
}

Status TF_Graph::Resolve(const TF_Output* outputs, int count, Refs& symbols) const {
  for (int i = 0; i < count; ++i) {
    const auto [operation, index] = outputs[i];
    TAILOR_REQUIRE(operation, "an operation is null");
    const char* name = operation->op.name.c_str();
    TAILOR_REQUIRE(operation->graph == this, "'%s' belongs to another graph", name);
    TAILOR_REQUIRE(index >= 0 && index < operation->outputs.size(), "'%s' has %zu outputs, and so no output %d", name,
                   operation->outputs.size(), index);
    symbols.push_back(operation->outputs[index]);
  }
  return {};
}

Status TF_Graph::CheckNewName(const std::string& name) const {
  TAILOR_REQUIRE(!name.empty(), "it needs a name");
  TAILOR_REQUIRE(!by_name.contains(name), "the graph has an operation named '%s' already", name.c_str());
  return {};
}

TF_Operation* TF_Graph::Add(TF_Operation operation) {
  TF_Operation* added = by_name[operation.op.name] = &operations.emplace_back(operation);
  added->graph = this;
  added->consumers.resize(added->outputs.size());
  for (int i = 0; i < added->outputs.size(); ++i) by_symbol.try_emplace(added->outputs[i].get(), TF_Output{added, i});
  for (int i = 0; i < added->inputs.size(); ++i)
    added->inputs[i].oper->consumers[added->inputs[i].index].push_back({added, i});
  return added;
}

void TF_Graph::Release() {
  if (--owners == 0) delete this;
}

TF_Graph* TF_NewGraph() { return new TF_Graph; }

void TF_DeleteGraph(TF_Graph* graph) {
  if (graph) graph->Release();
}

TF_OperationDescription* TF_NewOperation(TF_Graph* graph, const char* op_type, const char* name) {
  return new TF_OperationDescription{{graph, {op_type, name}}};
}

TF_OperationDescription* TailorNewOperationAt(TF_Graph* graph, const char* op_type, const char* name, const char* file,
                                              int line) {
  TF_OperationDescription* description = TF_NewOperation(graph, op_type, name);
  description->source = Format("%s:%d", file, line);
  return description;
}

void TF_SetDevice(TF_OperationDescription* description, const char* device) { description->device = device; }
void TF_AddInput(TF_OperationDescription* description, TF_Output input) { description->inputs.push_back(input); }

void TF_AddInputList(TF_OperationDescription* description, const TF_Output* inputs, int count) {
  for (int i = 0; i < count; ++i) TF_AddInput(description, inputs[i]);
}

void TF_SetAttrString(TF_OperationDescription* description, const char* name, const void* value, size_t length) {
  description->op.SetText(name, value, length);
}

void TF_SetAttrInt(TF_OperationDescription* description, const char* name, int64_t value) {
  description->op.Set({name, value});
}
void TF_SetAttrFloat(TF_OperationDescription* description, const char* name, float value) {
  description->op.Set({name, value});
}
void TF_SetAttrBool(TF_OperationDescription* description, const char* name, unsigned char value) {
  description->op.SetBool(name, value);
}
void TF_SetAttrType(TF_OperationDescription* description, const char* name, TF_DataType value) {
  description->op.Set({name, NameOf(value)});
}

void TF_SetAttrIntList(TF_OperationDescription* description, const char* name, const int64_t* values, int count) {
  description->op.SetIntegers(name, values, count);
}

void TF_SetAttrFloatList(TF_OperationDescription* description, const char* name, const float* values, int count) {
  description->op.SetReals(name, values, count);
}

void TF_SetAttrShape(TF_OperationDescription* description, const char* name, const int64_t* dims, int num_dims) {
  description->op.SetIntegers(name, dims, num_dims);
  if (num_dims < 0) description->op.attributes.pop_back();
}

void TF_SetAttrTensor(TF_OperationDescription* description, const char* name, TF_Tensor* value, TF_Status* status) {
  const bool is_value = description->op.type == "Const" && !std::strcmp(name, "value");
  Report(is_value ? FromC(value, description->op.value) : Error("only the 'value' of a Const is a tensor"), status);
}

TF_Operation* TF_FinishOperation(TF_OperationDescription* description, TF_Status* status) {
  const std::unique_ptr<TF_OperationDescription> made(description);
  TF_Graph& graph = *made->graph;
  const std::lock_guard lock(graph.mutex);
  const std::string place = made->source + (made->source.empty() ? "" : ", ") + "operation " + made->op.name;
  const auto finish = [&]() -> Status {
    TAILOR_TRY(graph.CheckNewName(made->op.name));
    TAILOR_TRY(CheckDevice(made->device));
    TAILOR_TRY(graph.Resolve(made->inputs.data(), static_cast<int>(made->inputs.size()), made->op.inputs));
    const Context::Scope scope(graph.context, place);
    return Apply(graph.context, graph.library, made->op, made->outputs);
  };
  return Report(finish().Within(Format("%s (%s)", place.c_str(), made->op.type.c_str())), status) ? graph.Add(*made)
                                                                                                  : nullptr;
}

TF_Operation* TF_GraphOperationByName(TF_Graph* graph, const char* name) {
  const std::lock_guard lock(graph->mutex);
  const auto found = graph->by_name.find(name);
  return found == graph->by_name.end() ? nullptr : found->second;
}

TF_Operation* TF_GraphNextOperation(TF_Graph* graph, size_t* position) {
  const std::lock_guard lock(graph->mutex);
  return *position < graph->operations.size() ? &graph->operations[(*position)++] : nullptr;
}

int TF_GraphGetTensorNumDims(TF_Graph* graph, TF_Output output, TF_Status* status) {
  Refs symbols;
  return Report(graph->Resolve(&output, 1, symbols), status) && symbols[0]->has_rank() ? symbols[0]->tensor.shape.rank()
                                                                                       : -1;
}

void TF_GraphGetTensorShape(TF_Graph* graph, TF_Output output, int64_t* dims, int num_dims, TF_Status* status) {
  const int rank = TF_GraphGetTensorNumDims(graph, output, status);
  if (status->code != TF_OK) return;
  if (rank != num_dims) Report(Error("%s has the rank %d, not %d", Describe(output).c_str(), rank, num_dims), status);
  for (int axis = 0; rank == num_dims && axis < rank; ++axis)
    dims[axis] = output.oper->outputs[output.index]->tensor.signature[axis];
}

const char* TF_OperationName(TF_Operation* operation) { return operation->op.name.c_str(); }
const char* TF_OperationOpType(TF_Operation* operation) { return operation->op.type.c_str(); }
const char* TF_OperationDevice(TF_Operation* operation) { return operation->device.c_str(); }
const char* TailorOperationSource(TF_Operation* operation) { return operation->source.c_str(); }
int TF_OperationNumOutputs(TF_Operation* operation) { return static_cast<int>(operation->outputs.size()); }
int TF_OperationNumInputs(TF_Operation* operation) { return static_cast<int>(operation->inputs.size()); }
TF_DataType TF_OperationInputType(TF_Input input) { return TF_OperationOutputType(TF_OperationInput(input)); }
int TF_OperationOutputNumConsumers(TF_Output output) { return TF_OperationOutputConsumers(output, nullptr, 0); }

namespace {

bool Exists(TF_Output output) { return output.oper && output.index >= 0 && output.index < output.oper->outputs.size(); }

const Attribute* FindAttribute(TF_Operation* operation, const char* name, Attribute::Kind kind, TF_Status* status) {
  const Attribute* attribute = operation->op.Find(name);
  const char* defect = !attribute ? "has no" : attribute->kind != kind ? "has another type of" : nullptr;
  return Report(defect ? Error("'%s' %s attribute '%s'", TF_OperationName(operation), defect, name) : Status(), status)
             ? attribute
             : nullptr;
}

}  // namespace

TF_DataType TF_OperationOutputType(TF_Output output) {
  return Exists(output) ? ToC(output.oper->outputs[output.index]->tensor.type) : TF_DataType();
}

TF_Output TF_OperationInput(TF_Input input) {
  return input.index >= 0 && input.index < input.oper->inputs.size() ? input.oper->inputs[input.index]
                                                                     : TF_Output{nullptr, -1};
}

int TF_OperationOutputConsumers(TF_Output output, TF_Input* consumers, int max_consumers) {
  if (!Exists(output)) return 0;
  const std::lock_guard lock(output.oper->graph->mutex);
  const std::vector<TF_Input>& all = output.oper->consumers[output.index];
  for (int i = 0; i < max_consumers && i < all.size(); ++i) consumers[i] = all[i];
  return static_cast<int>(all.size());
}

void TF_OperationGetAttrString(TF_Operation* operation, const char* name, void* value, size_t max_length,
                               TF_Status* status) {
  if (const Attribute* found = FindAttribute(operation, name, Attribute::kText, status))
    found->text.copy(static_cast<char*>(value), max_length);
}

void TF_OperationGetAttrInt(TF_Operation* operation, const char* name, int64_t* value, TF_Status* status) {
  if (const Attribute* found = FindAttribute(operation, name, Attribute::kInteger, status)) *value = found->integers[0];
}

void TF_OperationGetAttrIntList(TF_Operation* operation, const char* name, int64_t* values, int max_values,
                                TF_Status* status) {
  const Attribute* found = FindAttribute(operation, name, Attribute::kIntegers, status);
  for (int i = 0; found && i < max_values && i < found->integers.size(); ++i) values[i] = found->integers[i];
}

void TF_OperationGetAttrFloat(TF_Operation* operation, const char* name, float* value, TF_Status* status) {
  if (const Attribute* found = FindAttribute(operation, name, Attribute::kReal, status)) *value = found->reals[0];
}

void TF_OperationGetAttrBool(TF_Operation* operation, const char* name, unsigned char* value, TF_Status* status) {
  if (const Attribute* found = FindAttribute(operation, name, Attribute::kBool, status))
    *value = found->integers[0] != 0;
}

void TF_OperationGetAttrType(TF_Operation* operation, const char* name, TF_DataType* value, TF_Status* status) {
  const Attribute* found = FindAttribute(operation, name, Attribute::kText, status);
  DataType type;
  if (found && Report(FindType(found->text, type) ? Status() : Error("attribute '%s' is not a type", name), status))
    *value = ToC(type);
}

void TF_OperationGetAttrTensor(TF_Operation* operation, const char* name, TF_Tensor** value, TF_Status* status) {
  *value = nullptr;
  const bool has_it = operation->op.value && !std::strcmp(name, "value");
  Report(
      has_it ? ToC(*operation->op.value, *value) : Error("'%s' has no tensor '%s'", TF_OperationName(operation), name),
      status);
}
