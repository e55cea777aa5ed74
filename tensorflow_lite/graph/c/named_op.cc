#include "tensorflow_lite/graph/c/named_op.h"

#include <algorithm>

#include "tensorflow_lite/graph/compose.h"

namespace tailor::graph::c {
namespace {

using enum OpCode;
using Integers = std::vector<int64_t>;

// Takes TensorFlow's attributes one by one, and gives ours. Whatever is left is passed on, to be accepted or refused.
class Translation {
 public:
  Translation(Context& context, const NamedOp& op)
      : context(context), inputs(op.inputs), op_(op), attributes_(op.attributes) {
    // Types and counts that follow from the inputs.
    std::erase_if(attributes_, [](const Attribute& attribute) {
      return attribute.name.starts_with('T') || attribute.name.starts_with('_') || attribute.name == "N" ||
             attribute.name == "SrcT" || attribute.name == "Index";
    });
  }

  Context& context;
  Refs inputs, outputs;

  Status Expect(size_t count) const {
    TAILOR_REQUIRE(inputs.size() == count, "it takes %zu inputs, not %zu", count, inputs.size());
    return {};
  }

  void Drop(std::string_view name) {
    std::erase_if(attributes_, [&](const Attribute& attribute) { return attribute.name == name; });
  }

  void Rename(std::string_view from, const char* to) {
    for (Attribute& attribute : attributes_) attribute.name = attribute.name == from ? to : attribute.name;
  }

  void Default(Attribute attribute) {
    const auto named = [&](const Attribute& other) { return other.name == attribute.name; };
    if (std::none_of(attributes_.begin(), attributes_.end(), named)) attributes_.push_back(std::move(attribute));
  }

  // A list of [1, height, width, 1].
  Status Spatial(const char* name, const char* height, const char* width) {
    const Attribute* list = op_.Find(name);
    Drop(name);
    if (!list) return {};
    const Integers& values = list->integers;
    TAILOR_REQUIRE(values.size() == 4 && values[0] == 1 && values[3] == 1, "'%s' must be [1, height, width, 1]", name);
    attributes_.insert(attributes_.end(), {{height, values[1]}, {width, values[2]}});
    return {};
  }

  Status ChannelsLast() {
    const Attribute* format = op_.Find("data_format");
    TAILOR_REQUIRE(!format || format->text == "NHWC", "the only data format is NHWC");
    Drop("data_format");
    return {};
  }

  Status Window() {
    Drop("use_cudnn_on_gpu");
    TAILOR_REQUIRE(op_.Find("strides") && op_.Find("padding"), "it needs the attributes 'strides' and 'padding'");
    TAILOR_TRY(ChannelsLast());
    TAILOR_TRY(Spatial("strides", "stride_h", "stride_w"));
    TAILOR_TRY(Spatial("ksize", "filter_height", "filter_width"));
    return Spatial("dilations", "dilation_h_factor", "dilation_w_factor");
  }

  // Turns an input into the attribute "axis".
  Status TakeAxis(size_t position) {
    Integers axis;
    TAILOR_REQUIRE(position < inputs.size() && ReadIntegers(*inputs[position], axis) && axis.size() == 1,
                   "its axis must be one constant integer");
    inputs.erase(inputs.begin() + position);
    attributes_.emplace_back("axis", axis[0]);
    return {};
  }

  // Replaces `tensor` by the result of an op on it and a list of integers.
  Status Prepare(Ref& tensor, OpCode code, const std::vector<int32_t>& integers) {
    std::shared_ptr<Symbol> list;
    TAILOR_TRY(MakeValue(DataType::kInt32, {static_cast<int64_t>(integers.size())}, integers.data(),
                         4 * integers.size(), list));
    std::shared_ptr<Operator> made;
    TAILOR_TRY(MakeOperator(code, {}, made));
    TAILOR_TRY(context.Apply(made, {tensor, list}, outputs));
    tensor = outputs[0];
    return {};
  }

  // LiteRT's convolutions insist on one.
  Status AddZeroBias(int64_t channels) {
    const std::vector<float> zeros(channels);
    std::shared_ptr<Symbol> bias;
    TAILOR_TRY(MakeValue(DataType::kFloat32, {channels}, zeros.data(), 4 * zeros.size(), bias));
    inputs.push_back(bias);
    return {};
  }

  Status Finish(OpCode code) {
    std::shared_ptr<Operator> made;
    TAILOR_TRY(MakeOperator(code, attributes_, made));
    return context.Apply(made, inputs, outputs);
  }

 private:
  const NamedOp& op_;
  Attributes attributes_;
};

// TensorFlow's filters are [height, width, inputs, outputs or multiplier].
Status Convolution(Translation& t, OpCode code) {
  TAILOR_TRY(t.Expect(2));
  TAILOR_TRY(t.Window());
  const Shape filter = t.inputs[1]->tensor.shape;
  TAILOR_REQUIRE(t.inputs[1]->is_static() && filter.rank() == 4 && filter.Product(2, 4) <= INT32_MAX,
                 "the filter must have four fixed dimensions");
  const auto channels = static_cast<int32_t>(code == CONV_2D ? filter[3] : filter.Product(2, 4));
  if (code != CONV_2D) t.Default({"depth_multiplier", filter[3]});
  TAILOR_TRY(code == CONV_2D ? t.Prepare(t.inputs[1], TRANSPOSE, {3, 0, 1, 2})
                             : t.Prepare(t.inputs[1], RESHAPE, {1, filter[0], filter[1], channels}));
  return t.AddZeroBias(channels);
}

Status Nothing(Translation&, OpCode) { return {}; }

Status MatMul(Translation& t, OpCode) {
  for (const Ref& input : t.inputs) {
    TAILOR_REQUIRE(!input->has_rank() || input->tensor.shape.rank() == 2, "it takes matrices, not %s",
                   input->Describe().c_str());
  }
  t.Rename("transpose_a", "adj_x");
  t.Rename("transpose_b", "adj_y");
  return {};
}

struct Alias {
  const char* name;
  OpCode op;
  Status (*translate)(Translation&, OpCode) = Nothing;
};

// TensorFlow's ops that differ from ours by more than letter case and underscores.
using T = Translation;
// clang-format off
constexpr Alias kAliases[] = {
    {"AddV2", ADD}, {"RealDiv", DIV}, {"Sigmoid", LOGISTIC}, {"Rint", ROUND},
    {"Max", REDUCE_MAX}, {"Min", REDUCE_MIN}, {"Prod", REDUCE_PROD}, {"Any", REDUCE_ANY}, {"All", REDUCE_ALL},
    {"BatchMatMulV2", BATCH_MATMUL}, {"BatchMatMulV3", BATCH_MATMUL}, {"MatMul", BATCH_MATMUL, MatMul},
    {"Conv2D", CONV_2D, Convolution}, {"DepthwiseConv2dNative", DEPTHWISE_CONV_2D, Convolution},
    {"MaxPool", MAX_POOL_2D, [](T& t, OpCode) { return t.Window(); }},
    {"AvgPool", AVERAGE_POOL_2D, [](T& t, OpCode) { return t.Window(); }},
    {"BiasAdd", ADD, [](T& t, OpCode) { return t.ChannelsLast(); }},
    {"DepthToSpace", DEPTH_TO_SPACE, [](T& t, OpCode) { return t.ChannelsLast(); }},
    {"SpaceToDepth", SPACE_TO_DEPTH, [](T& t, OpCode) { return t.ChannelsLast(); }},
    {"Concat", CONCATENATION, [](T& t, OpCode) { return t.TakeAxis(0); }},
    {"ConcatV2", CONCATENATION, [](T& t, OpCode) { return t.TakeAxis(t.inputs.size() - 1); }},
    {"GatherV2", GATHER, [](T& t, OpCode) { return t.TakeAxis(2); }},
    {"Split", SPLIT, [](T& t, OpCode) { return t.Rename("num_split", "num_splits"), Status(); }},
    {"SplitV", SPLIT_V, [](T& t, OpCode) { return t.Rename("num_split", "num_splits"), Status(); }},
    {"Cast", CAST, [](T& t, OpCode) { return t.Rename("DstT", "out_data_type"), Status(); }},
    {"Unique", UNIQUE, [](T& t, OpCode) { return t.Rename("out_idx", "idx_out_type"), Status(); }},
    {"Pack", PACK, [](T& t, OpCode) { return t.Default({"values_count", t.inputs.size()}), Status(); }},
    {"LeakyRelu", LEAKY_RELU, [](T& t, OpCode) { return t.Default({"alpha", 0.2f}), Status(); }},
    {"TopKV2", TOPK_V2, [](T& t, OpCode) { return t.Drop("sorted"), Status(); }},
};
// clang-format on

const Alias* FindAlias(const std::string& type) {
  const auto* found =
      std::find_if(std::begin(kAliases), std::end(kAliases), [&](auto& alias) { return type == alias.name; });
  return found == std::end(kAliases) ? nullptr : found;
}

bool IsSpecial(const std::string& type) {
  return type == "Placeholder" || type == "Const" || type == "Identity" || type == "StopGradient";
}

Status MakeSource(Context& context, const NamedOp& op, Ref& output) {
  const Attribute *declared = op.Find("dtype"), *dimensions = op.Find("shape");
  DataType type;
  TAILOR_REQUIRE(op.inputs.empty(), "it takes no inputs");
  TAILOR_REQUIRE(declared, "it needs the attribute 'dtype'");
  TAILOR_REQUIRE(FindType(declared->text, type), "tensors cannot be of %s", declared->text.c_str());
  if (op.type == "Const") {
    TAILOR_REQUIRE(op.value, "it needs the attribute 'value'");
    TAILOR_REQUIRE(op.value->tensor.type == type, "its value is %s, not %s", op.value->Describe().c_str(), Name(type));
    output = context.staging ? context.Stage(*op.value) : op.value;
    return {};
  }
  TAILOR_REQUIRE(context.staging, "it belongs in a graph");
  Shape shape;
  for (size_t axis = 0; dimensions && axis < dimensions->integers.size(); ++axis)
    shape.Append(dimensions->integers[axis]);
  std::shared_ptr<Symbol> placeholder;
  TAILOR_TRY(MakePlaceholder(type, dimensions ? &shape : nullptr, placeholder));
  placeholder->tensor.name = op.name;
  placeholder->serial = context.NextSerial();
  output = placeholder;
  return {};
}

}  // namespace

Status AddFunction(const TF_Function* function, Library& library) {
  TAILOR_REQUIRE(function, "the function is null");
  const char* name = function->name.c_str();
  OpCode op;
  const bool is_op = IsSpecial(name) || FindAlias(name) || (FindOp(name, op) && *name >= 'A' && *name <= 'Z');
  TAILOR_REQUIRE(!is_op, "the function '%s' has the name of an op", name);
  TAILOR_REQUIRE(library.try_emplace(name, function->function).first->second == function->function,
                 "there is another function named '%s' already", name);
  return {};
}

void NamedOp::Set(Attribute attribute) {
  std::erase_if(attributes, [&](const Attribute& other) { return other.name == attribute.name; });
  attributes.push_back(std::move(attribute));
}

void NamedOp::SetText(const char* name, const void* text, size_t length) {
  Set({name, std::string(static_cast<const char*>(text), length)});
}

void NamedOp::SetBool(const char* name, bool value) {
  Set({name, value});
  attributes.back().kind = Attribute::kBool;
}

void NamedOp::SetIntegers(const char* name, const int64_t* values, int count) {
  Set({name, Attribute::kIntegers});
  attributes.back().integers.assign(values, values + std::max(count, 0));
}

void NamedOp::SetReals(const char* name, const float* values, int count) {
  Set({name, Attribute::kReals});
  attributes.back().reals.assign(values, values + std::max(count, 0));
}

const Attribute* NamedOp::Find(std::string_view name) const {
  const auto found =
      std::find_if(attributes.begin(), attributes.end(), [&](auto& attribute) { return attribute.name == name; });
  return found == attributes.end() ? nullptr : &*found;
}

Status CheckType(const std::string& type, const Library& library) {
  OpCode op;
  if (library.contains(type) || IsSpecial(type) || FindAlias(type) || FindOp(type, op)) return {};
  return Error(StatusCode::kMissingOps, "there is no op or function '%s'", type.c_str());
}

Status Apply(Context& context, const Library& library, const NamedOp& op, Refs& outputs) {
  if (const auto function = library.find(op.type); function != library.end()) {
    return Call(context, function->second, op.inputs, outputs);
  }
  if (op.type == "Placeholder" || op.type == "Const") return MakeSource(context, op, outputs.emplace_back());
  Translation translation(context, op);
  if (IsSpecial(op.type)) {
    TAILOR_TRY(translation.Expect(1));
    return Identity(context, op.inputs[0], outputs.emplace_back(), op.type == "StopGradient");
  }
  const Alias* alias = FindAlias(op.type);
  OpCode code = alias ? alias->op : ADD;
  if (!alias && !FindOp(op.type, code)) return CheckType(op.type, library);
  if (alias) TAILOR_TRY(alias->translate(translation, code));
  TAILOR_TRY(translation.Finish(code));
  outputs = std::move(translation.outputs);
  return {};
}

}  // namespace tailor::graph::c
