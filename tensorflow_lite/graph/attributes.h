// Makes operators from names, and reads their options back. The names are those of the file format.
#pragma once

#include <string_view>

#include "tensorflow_lite/graph/symbol.h"

namespace tailor::graph {

// An option's value. A scalar is a list of one, and an enumerator or a type may be given as text.
struct Attribute {
  enum Kind { kInteger, kBool, kReal, kText, kIntegers, kReals };

  Attribute(const char* name, Kind kind) : name(name), kind(kind) {}
  template <std::integral T>
  Attribute(const char* name, T value) : name(name), kind(kInteger), integers{static_cast<int64_t>(value)} {}
  Attribute(const char* name, float value) : name(name), kind(kReal), reals{value} {}
  Attribute(const char* name, std::string value) : name(name), kind(kText), text(std::move(value)) {}

  std::string name;
  Kind kind;
  std::vector<int64_t> integers;
  std::vector<float> reals;
  std::string text;
};
using Attributes = std::vector<Attribute>;

// Letter case and underscores do not matter.
bool FindOp(std::string_view name, OpCode& op);
bool FindType(std::string_view name, DataType& type);

// Strides, SOFTMAX's beta and the types of indices have the usual defaults, which the file format lacks.
Status MakeOperator(OpCode op, const Attributes& attributes, std::shared_ptr<Operator>& made);

// Every option of the node, given or not.
Attributes ReadAttributes(const Node& node);

}  // namespace tailor::graph
