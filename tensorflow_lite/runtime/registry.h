// The ops and rewrites in this build. The tables are generated from ops/table.bzl and optimize/table.bzl.
#pragma once

#include <cstdint>
#include <span>

namespace tailor {

class Lowering;
class Program;
class Status;

using LowerFunction = Status (*)(Lowering&);
using RewriteFunction = void (*)(Program&);

// A set of types has bit 1 << DataType for each, and these two.
inline constexpr int kDynamicTypeBit = 30;  // float32 activations with integer weights
inline constexpr int kAnyTypeBit = 31;      // an op without tensors

enum class KeySide : int8_t { kInput, kOutput, kNone };

// One for each op in the table, selected or not, so that an error can tell "left out" from "not implemented".
struct OpEntry {
  const char* custom_name;  // null for a builtin op
  int16_t code;             // the builtin code; that of CUSTOM for a custom op
  int8_t max_version;
  KeySide key_side;
  int8_t key_position;
  int8_t weights_position;  // -1 if the op has no "dynamic" type
  uint32_t implemented_types;
};

// One for each selected lowering function.
struct LoweringEntry {
  int32_t op;  // position in Registry::ops
  uint32_t selected_types;
  LowerFunction lower;
};

struct Registry {
  std::span<const OpEntry> ops;              // in order of `code`
  std::span<const LoweringEntry> lowerings;  // in order of `op`
  std::span<const RewriteFunction> rewrites;
};

const Registry& SelectedOps();

}  // namespace tailor
