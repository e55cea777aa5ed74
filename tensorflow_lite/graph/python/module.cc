// A second module in the extension's one library, so that the interpreter's module is the same with and without it.
#include "tensorflow_lite/graph/module.h"

#include <algorithm>

#include "tensorflow_lite/graph/attributes.h"
#include "tensorflow_lite/graph/compose.h"
#include "tensorflow_lite/graph/gradients/backprop.h"
#include "tensorflow_lite/graph/python/casters.h"
#include "tensorflow_lite/model/tensor_descriptions.h"
#include "tensorflow_lite/python/convert.h"
#include "tensorflow_lite/python/numpy_api.h"

namespace nb = nanobind;

namespace tailor::graph::python {
namespace {

namespace numpy = tailor::python::numpy;
using Handle = Held<Symbol>;
using Integers = std::vector<int64_t>;
using Texts = std::vector<std::string>;

void Check(const Status& status) {
  if (status.ok()) return;
  tailor::python::Raise(status);
  nb::raise_python_error();
}

nb::bytes Bytes(const std::string& bytes) { return nb::bytes(bytes.data(), bytes.size()); }

DataType TypeNamed(const std::string& name) {
  DataType type;
  if (!FindType(name, type)) Check(Error(StatusCode::kInvalidArgument, "tensors cannot be of type %s", name.c_str()));
  return type;
}

Shape ShapeOf(const Integers& dimensions) {
  Shape shape;
  for (int64_t dimension : dimensions) shape.Append(dimension);
  return shape;
}

Quantization QuantizationOf(nb::handle given) {
  if (given.is_none()) return {};
  return {nb::cast<std::vector<float>>(given[0]), nb::cast<std::vector<int32_t>>(given[1]), nb::cast<int>(given[2])};
}

void Quantize(Symbol& symbol, nb::handle given) {
  const Quantization& quantization = symbol.tensor.quantization = QuantizationOf(given);
  const Shape& shape = symbol.tensor.signature;
  const int axis = quantization.dimension;
  if (quantization.scales.size() < 2 || (axis >= 0 && axis < shape.rank() && shape[axis] == quantization.scales.size()))
    return;
  Check(Error(StatusCode::kInvalidArgument, "%s cannot have %zu scales along axis %d", symbol.Describe().c_str(),
              quantization.scales.size(), axis));
}

Attribute AttributeOf(const std::string& name, nb::handle value) {
  Attribute attribute(name.c_str(), Attribute::kText);
  if (nb::try_cast(value, attribute.text)) return attribute;
  const bool is_list = nb::isinstance<nb::list>(value);
  const nb::object list = is_list ? nb::borrow(value) : nb::make_tuple(value);
  attribute.kind = is_list ? Attribute::kIntegers : Attribute::kInteger;
  if (nb::isinstance<nb::bool_>(value)) return Attribute(name.c_str(), nb::cast<bool>(value));
  if (nb::try_cast(list, attribute.integers, false)) return attribute;
  attribute.kind = is_list ? Attribute::kReals : Attribute::kReal;
  attribute.integers.clear();
  if (!nb::try_cast(list, attribute.reals)) {
    Check(Error(StatusCode::kInvalidArgument, "attribute '%s' must be a number, text or a list of numbers",
                name.c_str()));
  }
  return attribute;
}

nb::dict DictOf(const Attributes& attributes) {
  nb::dict values;
  for (const Attribute& attribute : attributes) {
    const char* name = attribute.name.c_str();
    if (attribute.kind == Attribute::kInteger) values[name] = attribute.integers[0];
    if (attribute.kind == Attribute::kBool) values[name] = attribute.integers[0] != 0;
    if (attribute.kind == Attribute::kReal) values[name] = attribute.reals[0];
    if (attribute.kind == Attribute::kText) values[name] = attribute.text;
    if (attribute.kind == Attribute::kIntegers) values[name] = attribute.integers;
    if (attribute.kind == Attribute::kReals) values[name] = attribute.reals;
  }
  return values;
}

nb::tuple TupleOf(const Record& record) {
  return nb::make_tuple(record.op->node.name(), record.inputs, record.outputs, DictOf(ReadAttributes(record.op->node)),
                        record.source);
}

OperatorRef NewOperator(const std::string& name, const nb::dict& given, const nb::list& results,
                        nb::handle custom_options) {
  OpCode code = OpCode::CUSTOM;
  if (custom_options.is_none() && !FindOp(name, code))
    Check(Error(StatusCode::kInvalidArgument, "there is no op '%s'", name.c_str()));
  Attributes attributes;
  for (const auto [key, value] : given) attributes.push_back(AttributeOf(nb::cast<std::string>(key), value));
  std::shared_ptr<Operator> op;
  Check(MakeOperator(code, attributes, op));
  if (!custom_options.is_none()) {
    op->node.custom_name = name;
    op->node.custom_options = nb::cast<std::string>(custom_options);
  }
  for (nb::handle result : results)
    op->results.push_back({TypeNamed(nb::cast<std::string>(result[0])), QuantizationOf(result[1])});
  return op;
}

// `content` is an array, or the bytes of a type that NumPy lacks.
Ref NewValue(nb::handle content, const std::string& type_name, const Integers& dimensions, nb::handle quantization) {
  const DataType type = TypeNamed(type_name);
  const Shape shape = ShapeOf(dimensions);
  if (shape.Defect()) Check(Error(StatusCode::kInvalidArgument, "the shape has %s", shape.Defect()));
  std::shared_ptr<Symbol> value;
  if (numpy::Matches(content.ptr(), type, shape)) {
    Buffer elements;
    Check(elements.Allocate(BytesOf(type, shape)));
    if (!numpy::CopyElements(content.ptr(), type, shape, {elements.data(), elements.size()})) nb::raise_python_error();
    value = MakeValue(type, shape, std::move(elements));
  } else {
    const auto bytes = nb::cast<nb::bytes>(content);
    Check(MakeValue(type, shape, bytes.data(), bytes.size(), value));
  }
  Quantize(*value, quantization);
  return value;
}

nb::object Content(const Handle& symbol) {
  const Tensor& tensor = symbol->tensor;
  if (!tensor.constant || tensor.sparsity) return nb::none();
  PyObject* content = nullptr;
  Check(tensor.constant->Visit([&](const std::byte* data) {
    content = numpy::DtypeOf(tensor.type) ? numpy::Copy(tensor.type, tensor.shape, data)
                                          : tailor::python::Bytes(data, tensor.constant->size());
  }));
  if (!content) nb::raise_python_error();
  return nb::steal(content);
}

// The innermost line outside `package`. It runs no Python code, so nothing can interrupt it.
std::string Locate(const std::string& package) {
  nb::object frame = nb::borrow(reinterpret_cast<PyObject*>(PyEval_GetFrame()));
  for (; frame.is_valid() && !frame.is_none(); frame = nb::getattr(frame, "f_back", nb::none())) {
    auto* native = reinterpret_cast<PyFrameObject*>(frame.ptr());
    std::string file;
    nb::try_cast(
        nb::getattr(nb::steal(reinterpret_cast<PyObject*>(PyFrame_GetCode(native))), "co_filename", nb::none()), file);
    if (!file.starts_with(package)) return Format("%s:%d", file.c_str(), PyFrame_GetLineNumber(native));
  }
  return "";
}

// One tensor, a list of them, or None if an input is not a tensor yet.
nb::object Apply(Context& context, const OperatorRef& op, const nb::tuple& given) {
  Refs inputs(given.size()), outputs;
  for (size_t i = 0; i < inputs.size(); ++i) {
    if (!nb::try_cast(given[i], inputs[i])) return nb::none();
  }
  Check(context.Apply(op, inputs, outputs));
  return outputs.size() == 1 ? nb::cast(outputs[0]) : nb::cast(outputs);
}

// A function whose last parameter takes the result, as one that returns it.
template <auto kFunction, class... Arguments>
Refs Returning(Context& context, const Arguments&... arguments) {
  Refs results;
  Check(kFunction(context, arguments..., results));
  return results;
}

Refs Gradients(Context& context, const Tape* tape, Refs ys, Refs xs, Refs weights, const Texts& overridden,
               nb::callable apply) {
  GradientRequest request{std::move(ys), std::move(xs), std::move(weights)};
  request.overrides.covers = [&](const Node& node) {
    return std::count(overridden.begin(), overridden.end(), node.name()) > 0;
  };
  // An exception must not pass through the core, so it waits in Python's error indicator.
  request.overrides.apply = [&](const Record& forward, const Refs& upstream, Refs& gradients) -> Status {
    try {
      gradients = nb::cast<Refs>(apply(TupleOf(forward), upstream));
      return {};
    } catch (nb::python_error& error) {
      error.restore();
      return Error("its gradient function failed");
    }
  };
  Refs gradients;
  Check(tape ? TapeGradients(context, *tape, request, gradients) : GraphGradients(context, request, gradients));
  return gradients;
}

nb::tuple Load(Context& context, const nb::bytes& content, const std::string& name) {
  Module module;
  Check(LoadModule(context, content.data(), content.size(), name, module));
  nb::list signatures, metadata;
  for (const EntryPoint& entry : module.signatures)
    signatures.append(nb::make_tuple(entry.key, entry.function, entry.inputs, entry.outputs));
  for (const auto& [key, bytes] : module.metadata) metadata.append(nb::make_tuple(key, Bytes(bytes)));
  const nb::bytes appended = Bytes(std::exchange(module.extras.appended, {}));
  return nb::make_tuple(module.functions, signatures, module.description, metadata, appended, std::move(module.extras));
}

nb::bytes Save(std::vector<FunctionRef> functions, const nb::list& signatures, std::string description,
               decltype(Module::metadata) metadata, std::string appended, const FileExtras& extras) {
  Module module{std::move(functions), {}, std::move(description), std::move(metadata), extras};
  module.extras.appended = std::move(appended);
  using Bindings = std::vector<EntryPoint::Binding>;
  for (nb::handle entry : signatures) {
    module.signatures.push_back({nb::cast<std::string>(entry[0]), nb::cast<FunctionRef>(entry[1]),
                                 nb::cast<Bindings>(entry[2]), nb::cast<Bindings>(entry[3])});
  }
  Buffer file;
  Check(SaveModule(module, file));
  return nb::bytes(file.data(), file.size());
}

using Positions = std::vector<std::pair<int, std::string>>;

nb::bytes Redescribed(std::string metadata, const Positions& inputs, const Positions& outputs) {
  const auto described = [](const Positions& positions) {
    std::vector<DescribedTensor> tensors;
    for (const auto& [position, name] : positions) tensors.push_back({position, name});
    return tensors;
  };
  const Status status = Redescribe(metadata, described(inputs), described(outputs));
  if (!status.ok()) throw nb::value_error(status.message());
  return Bytes(metadata);
}

void DefineHandle(nb::module_& module) {
  nb::class_<Handle>(module, "Handle")
      .def_prop_ro("_type", [](const Handle& self) { return Name(self->tensor.type); })
      .def_prop_ro("_name", [](const Handle& self) { return self->tensor.name; })
      .def_prop_ro("_address", [](const Handle& self) { return reinterpret_cast<uintptr_t>(self.pointer.get()); })
      .def_prop_ro("is_eager", [](const Handle& self) { return self->is_eager; })
      .def_prop_ro("source", [](const Handle& self) { return self->producer ? self->producer->source : ""; })
      .def_prop_ro("shape",
                   [](const Handle& self) -> nb::object {
                     nb::list sizes;
                     for (int32_t size : self->tensor.signature) sizes.append(size < 0 ? nb::none() : nb::cast(size));
                     return self->has_rank() ? nb::object(nb::tuple(sizes)) : nb::none();
                   })
      .def("_quantization",
           [](const Handle& self) {
             const Quantization& quantization = self->tensor.quantization;
             return nb::make_tuple(quantization.scales, quantization.zero_points, quantization.dimension);
           })
      .def("_key",
           [](const Handle& self) {
             std::string key;
             AppendKey(*self, key);
             return Bytes(key);
           })
      .def("_describe", [](const Handle& self) { return self->Describe(); })
      .def("_content", Content);
  module.def("set_tensor_class", [](nb::handle tensor_class) { class_for<Symbol> = tensor_class.inc_ref().ptr(); });
  module.def("value", NewValue, nb::arg(), nb::arg(), nb::arg(), nb::arg().none());
  class_for<Operator> = nb::class_<Held<Operator>>(module, "Operator").ptr();
  module.def("op_name", [](const std::string& name) {
    OpCode op;
    return FindOp(name, op) ? Name(op) : name;
  });
  module.def("operator", NewOperator, nb::arg(), nb::arg(), nb::arg(), nb::arg().none());
}

void DefineFunction(nb::module_& module) {
  using Self = Held<Function>;
  class_for<Function> =
      nb::class_<Self>(module, "Function")
          .def_prop_ro("address", [](const Self& self) { return reinterpret_cast<uintptr_t>(self.pointer.get()); })
          .def_prop_ro("name", [](const Self& self) { return self->name; })
          .def_prop_ro("inputs", [](const Self& self) { return self->inputs; })
          .def_prop_ro("outputs", [](const Self& self) { return self->outputs; })
          .def_prop_ro("names", [](const Self& self) { return self->names; })
          .def_prop_ro("num_tensors", [](const Self& self) { return self->tensors.size(); })
          .def("tensor", [](const Self& self, size_t index) { return self->tensors.at(index); })
          .def("name_of", [](const Self& self, size_t index) { return self->names.at(index); })
          .def("index_of", [](const Self& self, const Handle& symbol) { return self->IndexOf(symbol.pointer.get()); })
          .def("callees",
               [](const Self& self) {
                 std::vector<FunctionRef> callees;
                 for (const auto& operation : self->operations) {
                   callees.insert(callees.end(), operation->op->callees.begin(), operation->op->callees.end());
                 }
                 return callees;
               })
          .def("operations",
               [](const Self& self) {
                 nb::list operations;
                 for (const auto& operation : self->operations) operations.append(TupleOf(RecordOf(operation)));
                 return operations;
               })
          .ptr();
  module.def(
      "function",
      [](std::string name, Refs inputs, Refs outputs, Texts input_names, Texts output_names, nb::handle base) {
        FunctionRef function;
        Check(MakeFunction({name, inputs, outputs, input_names, output_names,
                            base.is_none() ? nullptr : nb::cast<FunctionRef>(base).get()},
                           function));
        return function;
      },
      nb::arg(), nb::arg(), nb::arg(), nb::arg(), nb::arg(), nb::arg().none());
  nb::class_<FileExtras>(module, "FileExtras").def(nb::init<>());
  module.def("save", Save);
  module.def("redescribe", Redescribed);
}

void DefineContext(nb::module_& module) {
  using TapeRef = std::shared_ptr<Tape>;
  nb::class_<TapeRef>(module, "Tape")
      .def("__init__", [](TapeRef* self) { new (self) TapeRef(std::make_shared<Tape>()); })
      .def("watch", [](TapeRef& self, const Handle& symbol) { self->Watch(symbol.pointer); });

  nb::class_<Context>(module, "Context")
      .def("__init__",
           [](Context* self, const std::string& package) {
             new (self) Context();
             self->locate = [package] { return Locate(package); };
             self->settings.interrupted = [] { return PyErr_CheckSignals() != 0; };
           })
      .def_rw("staging", &Context::staging)
      .def_prop_rw(
          "threads", [](Context& self) { return self.settings.threads; },
          [](Context& self, int threads) { self.settings.threads = threads; })
      .def_prop_rw(
          "rewrite", [](Context& self) { return self.settings.rewrite; },
          [](Context& self, bool rewrite) { self.settings.rewrite = rewrite; })
      .def_prop_ro("cached_plans", &Context::cached_plans)
      .def_prop_ro("is_recording", [](Context& self) { return !self.tapes.empty(); })
      .def("start", [](Context& self, const TapeRef& tape) { self.tapes.push_back(tape); })
      .def("stop", [](Context& self, const TapeRef& tape) { std::erase(self.tapes, tape); })
      .def("next_serial", [](Context& self) { return self.NextSerial(); })
      .def("apply", Apply)
      .def(
          "placeholder",
          [](Context& self, const std::string& type, nb::handle sizes, const std::string& name,
             nb::handle quantization) {
            const Shape signature = sizes.is_none() ? Shape() : ShapeOf(nb::cast<Integers>(sizes));
            std::shared_ptr<Symbol> placeholder;
            Check(MakePlaceholder(TypeNamed(type), sizes.is_none() ? nullptr : &signature, placeholder));
            Quantize(*placeholder, quantization);
            placeholder->tensor.name = name;
            placeholder->serial = self.NextSerial();
            return Ref(placeholder);
          },
          nb::arg(), nb::arg().none(), nb::arg(), nb::arg().none())
      .def("placeholder_like",
           [](Context& self, const Handle& like, const std::string& name) {
             const auto placeholder = PlaceholderLike(*like);
             placeholder->tensor.name = name;
             placeholder->serial = self.NextSerial();
             return Ref(placeholder);
           })
      .def("constant",
           [](Context& self, const Handle& value, const std::string& name) {
             const auto constant = self.Stage(*value);
             constant->tensor.name = name;
             return Ref(constant);
           })
      .def("identity",
           [](Context& self, const Handle& input, bool stops_gradient) {
             Ref output;
             Check(Identity(self, input.pointer, output, stops_gradient));
             return output;
           })
      .def("inline",
           [](Context& self, const Held<Function>& function, const Refs& arguments) {
             Refs results;
             Check(self.RunsEagerly(arguments) ? Call(self, function.pointer, arguments, results)
                                               : Inline(self, *function, arguments, results));
             return results;
           })
      .def("steps",
           [](Context& self, const Held<Function>& function, const Refs& arguments) {
             Refs results;
             Texts steps;
             Check(RunFunction(*function, self.settings, arguments, results, &steps));
             return steps;
           })
      .def("replace",
           [](Context& self, const Held<Function>& function, const std::vector<std::pair<size_t, Ref>>& replacements) {
             Refs copies(function->tensors.size());
             for (const auto& [index, replacement] : replacements) copies.at(index) = replacement;
             FunctionRef copy;
             Check(Replace(self, *function, copies, copy));
             return copy;
           })
      .def("call", Returning<Call, FunctionRef, Refs>)
      .def("loop", Returning<While, FunctionRef, FunctionRef, Refs>)
      .def("branch", Returning<If, Ref, FunctionRef, FunctionRef, Refs>)
      .def("captures", FindCaptures)
      .def("graph_gradients",
           [](Context& self, Refs ys, Refs xs, Refs weights, const Texts& overridden, nb::callable apply) {
             return Gradients(self, nullptr, ys, xs, weights, overridden, apply);
           })
      .def("tape_gradients",
           [](Context& self, const TapeRef& tape, Refs ys, Refs xs, Refs weights, const Texts& overridden,
              nb::callable apply) { return Gradients(self, tape.get(), ys, xs, weights, overridden, apply); })
      .def("load", Load);
}

}  // namespace
}  // namespace tailor::graph::python

NB_MODULE(_native, module) {
  using namespace tailor::graph::python;
  DefineHandle(module);
  DefineFunction(module);
  DefineContext(module);
}
