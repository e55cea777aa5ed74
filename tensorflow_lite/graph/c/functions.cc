// Functions, from graphs and from files.
#include <algorithm>
#include <cstdlib>

#include "tensorflow_lite/graph/c/graph.h"
#include "tensorflow_lite/graph/module.h"

using namespace tailor;
using namespace tailor::graph;
using namespace tailor::graph::c;

namespace {

std::string NameFor(TF_Output output) {
  return output.oper->op.name + (output.oper->outputs.size() > 1 ? Format("_%d", output.index) : "");
}

// Every tensor that the body reads, and each output, must be an input or come from the body.
Status CheckBody(const TF_Graph& graph, const Body& body, const Refs& inputs, std::span<const TF_Output> outputs) {
  const std::unordered_set<const TF_Operation*> members(body.begin(), body.end());
  const std::unordered_set<Ref> given(inputs.begin(), inputs.end());
  const auto is_available = [&](TF_Output output) {
    return members.contains(output.oper) || given.contains(output.oper->outputs[output.index]);
  };
  for (const TF_Operation* operation : body) {
    TAILOR_REQUIRE(operation && operation->graph == &graph, "an operation of the body is null, or of another graph");
    for (TF_Output input : operation->inputs) {
      TAILOR_REQUIRE(is_available(input), "node '%s' reads %s, which is neither in the body nor among the inputs",
                     operation->op.name.c_str(), Describe(input).c_str());
    }
  }
  for (TF_Output output : outputs) {
    TAILOR_REQUIRE(is_available(output), "the output %s is neither in the body nor among the inputs",
                   Describe(output).c_str());
  }
  return {};
}

Status ToModel(std::span<const TF_Function* const> functions, Buffer& file) {
  TAILOR_REQUIRE(!functions.empty(), "a model needs a function");
  Module module;
  std::unordered_set<std::string> keys;
  for (const TF_Function* each : functions) {
    TAILOR_REQUIRE(each && keys.insert(each->name).second, "a function is null, or has the name of another");
    EntryPoint& entry = module.signatures.emplace_back(EntryPoint{each->name, each->function});
    for (size_t i = 0; i < each->input_names.size(); ++i)
      entry.inputs.emplace_back(each->input_names[i], each->function->inputs[i]);
    for (size_t i = 0; i < each->output_names.size(); ++i)
      entry.outputs.emplace_back(each->output_names[i], each->function->outputs[i]);
    module.functions.push_back(each->function);
  }
  return SaveModule(module, file);
}

Status AppendHash(TF_Function& function) {
  Buffer file;
  const TF_Function* only[] = {&function};
  TAILOR_TRY(ToModel(only, file));
  function.name += Format("_%zx", std::hash<std::string_view>()({file.as<char>(), file.size()}));
  return {};
}

// The names are the signature's, where it has them.
std::vector<std::string> NamesOf(const Function& function, const Refs& side,
                                 const std::vector<EntryPoint::Binding>& bindings) {
  std::unordered_map<const Symbol*, const std::string*> bound;
  for (const auto& [name, symbol] : bindings) bound.try_emplace(symbol.get(), &name);
  std::vector<std::string> names;
  for (const Ref& symbol : side) {
    const std::string* name = bound[symbol.get()];
    names.push_back(name ? *name : function.names[function.IndexOf(symbol.get())]);
  }
  return names;
}

Status FromModel(const void* model, size_t length, const char* key, TF_Function& made) {
  Context context;
  Module module;
  TAILOR_TRY(LoadModule(context, model, length, made.name, module));
  const auto found = std::find_if(module.signatures.begin(), module.signatures.end(), [&](const EntryPoint& entry) {
    return key ? entry.key == key : entry.function == module.functions[0];
  });
  TAILOR_REQUIRE(!key || found != module.signatures.end(), "the model has no signature '%s'", key);
  const EntryPoint entry = found == module.signatures.end() ? EntryPoint{"", module.functions[0]} : *found;
  made.function = entry.function;
  made.input_names = NamesOf(*entry.function, entry.function->inputs, entry.inputs);
  made.output_names = NamesOf(*entry.function, entry.function->outputs, entry.outputs);
  return {};
}

}  // namespace

Status tailor::graph::c::ToFunction(const TF_Graph& graph, const Body* body, std::span<const TF_Output> inputs,
                                    std::span<const TF_Output> outputs, const char* const* output_names,
                                    TF_Function& made) {
  FunctionParts parts{made.name};
  TAILOR_TRY(graph.Resolve(inputs.data(), static_cast<int>(inputs.size()), parts.inputs));
  TAILOR_TRY(graph.Resolve(outputs.data(), static_cast<int>(outputs.size()), parts.outputs));
  if (body) TAILOR_TRY(CheckBody(graph, *body, parts.inputs, outputs));
  std::unordered_set<std::string> names;
  for (TF_Output input : inputs) {
    TAILOR_REQUIRE(body || input.oper->outputs.size() == 1,
                   "with `num_opers` of -1 an input node must have a single output, but node '%s' has %zu outputs",
                   input.oper->op.name.c_str(), input.oper->outputs.size());
    made.input_names.push_back(NameFor(input));
    TAILOR_REQUIRE(names.insert(Describe(input)).second, "%s is an input more than once", Describe(input).c_str());
  }
  names.clear();
  for (size_t i = 0; i < outputs.size(); ++i) {
    std::string& name = made.output_names.emplace_back(output_names ? output_names[i] : NameFor(outputs[i]));
    TAILOR_REQUIRE(!output_names || !names.contains(name), "two outputs are named '%s'", name.c_str());
    while (!names.insert(name).second) name += Format("_%zu", i);
  }
  parts.input_names = made.input_names;
  parts.output_names = made.output_names;
  return MakeFunction(std::move(parts), made.function);
}

TF_Function* TF_GraphToFunction(const TF_Graph* graph, const char* name, unsigned char append_hash_to_name,
                                int num_opers, const TF_Operation* const* opers, int num_inputs,
                                const TF_Output* inputs, int num_outputs, const TF_Output* outputs,
                                const char* const* output_names, const TF_FunctionOptions*, const char*,
                                TF_Status* status) {
  auto made = std::make_unique<TF_Function>(TF_Function{.name = name});
  const auto make = [&]() -> Status {
    TAILOR_REQUIRE(num_opers >= -1 && num_inputs >= 0 && num_outputs >= 0, "a count is negative");
    const Body body(opers, opers + std::max(num_opers, 0));
    TAILOR_TRY(ToFunction(*graph, num_opers < 0 ? nullptr : &body, {inputs, inputs + num_inputs},
                          {outputs, outputs + num_outputs}, output_names, *made));
    return append_hash_to_name ? AppendHash(*made) : Status();
  };
  return Report(make().Within(Format("cannot make function '%s'", name)), status) ? made.release() : nullptr;
}

const char* TF_FunctionName(TF_Function* function) { return function->name.c_str(); }
void TF_DeleteFunction(TF_Function* function) { delete function; }

void TF_GraphCopyFunction(TF_Graph* graph, const TF_Function* function, const TF_Function* gradient,
                          TF_Status* status) {
  const std::lock_guard lock(graph->mutex);
  if (gradient)
    return TF_SetStatus(status, TF_UNIMPLEMENTED, "a function cannot be given a gradient; its body is differentiated");
  Report(AddFunction(function, graph->library), status);
}

int TF_GraphNumFunctions(TF_Graph* graph) {
  const std::lock_guard lock(graph->mutex);
  return static_cast<int>(graph->library.size());
}

void TailorFunctionsToModel(const TF_Function* const* functions, int count, TF_Buffer* model, TF_Status* status) {
  Buffer file;
  if (!Report(
          model->data ? Error("the buffer is not empty") : ToModel({functions, functions + std::max(count, 0)}, file),
          status))
    return;
  void* copy = std::malloc(file.size());
  if (!copy) return TF_SetStatus(status, TF_RESOURCE_EXHAUSTED, "there is no memory for the model");
  *model = {std::memcpy(copy, file.data(), file.size()), file.size(), [](void* data, size_t) { std::free(data); }};
}

TF_Function* TailorFunctionFromModel(const void* model, size_t length, const char* signature_key, const char* name,
                                     TF_Status* status) {
  auto made = std::make_unique<TF_Function>(TF_Function{.name = name});
  return Report(FromModel(model, length, signature_key, *made), status) ? made.release() : nullptr;
}
