#include "tensorflow_lite/graph/attributes.h"

#include <algorithm>

#include "tensorflow_lite/graph/option_names.h"

namespace tailor::graph {
namespace {

std::string Squashed(std::string_view name) {
  std::string key;
  for (char letter : name) {
    if (letter != '_') key += letter >= 'a' && letter <= 'z' ? static_cast<char>(letter - 'a' + 'A') : letter;
  }
  return key;
}

// The names of an option's values, by number; empty if it has none.
std::vector<const char*> Enumerators(std::string_view option) {
  if (option == "padding") return {"SAME", "VALID"};
  if (option == "mode") return {"REFLECT", "SYMMETRIC"};
  if (option == "combiner") return {"SUM", "MEAN", "SQRTN"};
  if (option == "fused_activation_function") return {"NONE", "RELU", "RELU_N1_TO_1", "RELU6", "TANH", "SIGN_BIT"};
  std::vector<const char*> types;
  const bool is_type = option.ends_with("_dtype") || (option.ends_with("_type") && option != "kernel_type");
  for (int type = 0; is_type && type < kNumDataTypes; ++type) types.push_back(Name(static_cast<DataType>(type)));
  return types;
}

Status SetEnumerator(const Attribute& attribute, OptionValue& value) {
  std::string choices;
  for (const char* name : Enumerators(attribute.name)) {
    if (Squashed(name) == Squashed(attribute.text)) return {};
    choices += Format("%s%s", value.integer++ ? ", " : "", name);
  }
  TAILOR_REFUSE_UNLESS(!choices.empty(), "it takes an integer");
  return Error(StatusCode::kInvalidArgument, "'%s' is not one of %s", attribute.text.c_str(), choices.c_str());
}

template <class T, class Elements>
void StoreList(const Elements& elements, OptionValue& value) {
  const std::vector<T> stored(elements.begin(), elements.end());
  value.bytes.append(reinterpret_cast<const char*>(stored.data()), stored.size() * sizeof(T));
}

Status SetOption(const OptionField& field, const Attribute& attribute, OptionValue& value) {
  value = {.present = true};
  const Attribute::Kind kind = attribute.kind;
  const bool is_integer = kind == Attribute::kInteger || kind == Attribute::kBool;
  const int64_t largest = field.kind == OptionKind::kBool ? 1 : field.kind == OptionKind::kByte ? INT8_MAX : INT32_MAX;
  const int64_t least = largest == INT32_MAX ? INT32_MIN : 0;
  for (int64_t integer : attribute.integers) {
    TAILOR_REFUSE_UNLESS(field.kind == OptionKind::kLong || (integer >= least && integer <= largest),
                         "%lld is out of range", static_cast<long long>(integer));
  }
  switch (field.kind) {
    case OptionKind::kBytes:
      TAILOR_REFUSE_UNLESS(kind == Attribute::kText, "it takes text");
      value.bytes = attribute.text;
      return {};
    case OptionKind::kFloat:
      TAILOR_REFUSE_UNLESS(is_integer || kind == Attribute::kReal, "it takes a number");
      value.real = is_integer ? static_cast<float>(attribute.integers[0]) : attribute.reals[0];
      return {};
    case OptionKind::kFloats:
      TAILOR_REFUSE_UNLESS(kind == Attribute::kReals || kind == Attribute::kIntegers, "it takes a list of numbers");
      StoreList<float>(attribute.integers, value);
      StoreList<float>(attribute.reals, value);
      return {};
    case OptionKind::kInts:
      TAILOR_REFUSE_UNLESS(kind == Attribute::kIntegers, "it takes a list of integers");
      StoreList<int32_t>(attribute.integers, value);
      return {};
    default:
      if (kind == Attribute::kText) return SetEnumerator(attribute, value);
      TAILOR_REFUSE_UNLESS(is_integer, "it takes an integer");
      value.integer = attribute.integers[0];
      return {};
  }
}

std::span<const OptionField> FieldsOf(int table) {
  const auto in_table = [&](const OptionField& field) { return field.table == table; };
  const OptionField* first = std::find_if(std::begin(kOptionFields), std::end(kOptionFields), in_table);
  return {first, std::find_if_not(first, std::end(kOptionFields), in_table)};
}

OptionValue UsualValue(OpCode op, std::string_view option) {
  if (option.starts_with("stride_") || option == "depth_multiplier") return {true, 1};
  if (op == OpCode::SOFTMAX) return {true, 0, 1.0f};
  if (op == OpCode::ONE_HOT) return {true, -1};
  if (op == OpCode::SHAPE) return {true, static_cast<int>(DataType::kInt32)};
  if (op == OpCode::ARG_MAX || op == OpCode::ARG_MIN) return {true, static_cast<int>(DataType::kInt64)};
  return {};
}

}  // namespace

bool FindOp(std::string_view name, OpCode& op) {
  const std::string key = Squashed(name);
  const char* known = kOpNames;
  for (int code = 0; code < kNumOpCodes; ++code, known += std::strlen(known) + 1) {
    op = static_cast<OpCode>(code);
    if (key[0] == known[0] && key == Squashed(known)) return true;
  }
  return false;
}

bool FindType(std::string_view name, DataType& type) {
  for (int code = 0; code < kNumDataTypes; ++code) {
    type = static_cast<DataType>(code);
    if (name == Name(type)) return true;
  }
  return false;
}

Status MakeOperator(OpCode op, const Attributes& attributes, std::shared_ptr<Operator>& made) {
  made = std::make_shared<Operator>();
  Node& node = made->node;
  node.op = op;
  node.version = op == OpCode::BROADCAST_TO ? 2 : 1;  // the oldest that LiteRT has
  node.options_table = kOptionTableOfOp[static_cast<int>(op)];
  const auto fields = FieldsOf(node.options_table);
  node.options.resize(fields.empty() ? 0 : fields.back().slot + 1);
  for (const OptionField& field : fields) node.options[field.slot] = UsualValue(op, field.name);
  for (const Attribute& attribute : attributes) {
    const auto field =
        std::find_if(fields.begin(), fields.end(), [&](auto& known) { return attribute.name == known.name; });
    if (field == fields.end()) {
      std::string names;
      for (const OptionField& known : fields) names += Format("%s%s", names.empty() ? "" : ", ", known.name);
      return Error(StatusCode::kInvalidArgument, "%s has no attribute '%s'; it has %s", Name(op).c_str(),
                   attribute.name.c_str(), names.empty() ? "none" : names.c_str());
    }
    Status status = SetOption(*field, attribute, node.options[field->slot]);
    if (!status.ok()) return std::move(status).Within(Format("attribute '%s' of %s", field->name, Name(op).c_str()));
  }
  return {};
}

Attributes ReadAttributes(const Node& node) {
  Attributes attributes;
  for (const OptionField& field : FieldsOf(node.options_table)) {
    const auto read = [&]<class T>(T) { return node.option(Field<T>{field.table, field.slot, field.default_value}); };
    Attribute& attribute = attributes.emplace_back(field.name, read(int64_t()));
    const std::vector<const char*> names = Enumerators(field.name);
    if (static_cast<uint64_t>(attribute.integers[0]) < names.size())
      attribute = {field.name, names[attribute.integers[0]]};
    if (field.kind == OptionKind::kBool) attribute.kind = Attribute::kBool;
    if (field.kind == OptionKind::kFloat) attribute = {field.name, read(float())};
    if (field.kind == OptionKind::kBytes) attribute = {field.name, read(std::string())};
    if (field.kind == OptionKind::kFloats) {
      attribute = Attribute(field.name, Attribute::kReals);
      attribute.reals = read(std::vector<float>());
    } else if (field.kind == OptionKind::kInts) {
      const std::vector<int32_t> integers = read(std::vector<int32_t>());
      attribute.kind = Attribute::kIntegers;
      attribute.integers.assign(integers.begin(), integers.end());
    }
  }
  return attributes;
}

}  // namespace tailor::graph
