#include "tensorflow_lite/core/graph.h"

#include "tensorflow_lite/core/arithmetic.h"

namespace tailor {

std::string Name(OpCode op) {
  const int code = static_cast<int>(op);
  if (code < 0 || code >= kNumOpCodes) return Format("builtin op %d", code);
  const char* name = kOpNames;
  for (int skipped = 0; skipped < code; ++skipped) name += std::strlen(name) + 1;
  return name;
}

std::string Node::name() const { return op == OpCode::CUSTOM ? custom_name : Name(op); }

const OptionValue* Node::FindOption(int table, int slot) const {
  const bool stored = table == options_table && slot < static_cast<int>(options.size()) && options[slot].present;
  return stored ? &options[slot] : nullptr;
}

int64_t BytesOf(DataType type, const Shape& shape) {
  const int64_t bits = SaturatingProduct(shape.size(), BitsOf(type));
  return bits == INT64_MAX ? bits : bits / 8 + (bits % 8 != 0);
}

}  // namespace tailor
