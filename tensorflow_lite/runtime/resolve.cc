#include "tensorflow_lite/runtime/resolve.h"

#include <algorithm>

#include "tensorflow_lite/plan/lowering.h"

namespace tailor {
namespace {

const Tensor* TensorAt(const Subgraph& subgraph, const std::vector<int>& tensors, int position) {
  const bool present = static_cast<size_t>(position) < tensors.size() && tensors[position] != kNoTensor;
  return present ? &subgraph.tensors[tensors[position]] : nullptr;
}

bool IsIntegerWeight(DataType type) {
  return type == DataType::kInt8 || type == DataType::kUInt8 || type == DataType::kInt16 || type == DataType::kInt4 ||
         type == DataType::kUInt4 || type == DataType::kInt2;
}

int TypeBit(const OpEntry& op, const Subgraph& subgraph, const Node& node) {
  if (op.key_side == KeySide::kNone) return kAnyTypeBit;
  const Tensor* key = TensorAt(subgraph, op.key_side == KeySide::kInput ? node.inputs : node.outputs, op.key_position);
  if (!key) return kAnyTypeBit;
  const Tensor* weights = TensorAt(subgraph, node.inputs, op.weights_position);
  const bool dynamic = key->type == DataType::kFloat32 && weights && IsIntegerWeight(weights->type);
  return dynamic ? kDynamicTypeBit : static_cast<int>(key->type);
}

struct Resolution {
  const CustomOp* custom = nullptr;
  const OpEntry* op = nullptr;
  int type_bit = 0;
  LowerFunction lower = nullptr;

  bool found() const { return custom || lower; }
};

Resolution Resolve(const Environment& environment, const Subgraph& subgraph, const Node& node) {
  const bool is_custom = node.op == OpCode::CUSTOM;
  for (const CustomOp& custom : environment.options.custom_ops) {
    if (is_custom && custom.name == node.custom_name) return {.custom = &custom};
  }
  const Registry& registry = environment.registry;
  for (const OpEntry& op : std::ranges::equal_range(registry.ops, static_cast<int>(node.op), {}, &OpEntry::code)) {
    if (is_custom && node.custom_name != op.custom_name) continue;
    Resolution resolution{.op = &op, .type_bit = TypeBit(op, subgraph, node)};
    if (node.version > op.max_version) return resolution;
    const int position = static_cast<int>(&op - registry.ops.data());
    for (const LoweringEntry& entry : std::ranges::equal_range(registry.lowerings, position, {}, &LoweringEntry::op)) {
      if (!resolution.lower && entry.selected_types >> resolution.type_bit & 1) resolution.lower = entry.lower;
    }
    return resolution;
  }
  return {};
}

class MissingOps {
 public:
  void Add(const Node& node, const Resolution& resolution) {
    any_builtin_ |= node.op != OpCode::CUSTOM;
    const OpEntry* op = resolution.op;
    std::string name = node.name();
    const char* reason = "not implemented";
    if (!op && node.op == OpCode::CUSTOM) {
      reason = name.starts_with("Flex")
                   ? "not implemented (a Flex op, which needs TensorFlow; convert with builtin ops only)"
                   : "not implemented (a custom op; supply it with InterpreterWithCustomOps)";
    } else if (op && node.version > op->max_version) {
      name += Format(" version %d (the highest known is %d)", node.version, op->max_version);
    } else if (op) {
      const int bit = resolution.type_bit;
      if (bit != kAnyTypeBit)
        name += Format(":%s", bit == kDynamicTypeBit ? "dynamic" : Name(static_cast<DataType>(bit)));
      if (op->implemented_types >> bit & 1) reason = kLeftOut;
    }
    const std::string line = Format("\n  %s: %s", name.c_str(), reason);
    if (lines_.size() > kLongestList || lines_.find(line) != std::string::npos) return;
    lines_ += line;
    if (reason == kLeftOut) left_out_ += (left_out_.empty() ? "" : ",") + name;
  }

  Status Report(bool builtins_decide) const {
    if (lines_.empty() || (builtins_decide && !any_builtin_)) return {};
    const std::string advice =
        Format("\nRebuild with `./configure --build --models` followed by all your models, or add `--ops %s`.",
               left_out_.c_str());
    return Error(StatusCode::kMissingOps, "%s: this build of tflite-tailor lacks ops that the model needs:%s%s",
                 any_builtin_ ? "Didn't find op for builtin opcode" : "Encountered unresolved custom op",
                 lines_.c_str(), left_out_.empty() ? "" : advice.c_str());
  }

 private:
  static constexpr char kLeftOut[] = "left out";
  static constexpr size_t kLongestList = 64 << 10;

  std::string lines_, left_out_;
  bool any_builtin_ = false;
};

}  // namespace

Status Lower(Lowering& lowering) {
  const Resolution resolution = Resolve(lowering.environment, lowering.subgraph, lowering.node);
  if (!resolution.found()) return CheckOps(lowering.environment, false);
  return resolution.custom ? resolution.custom->lower(lowering) : resolution.lower(lowering);
}

Status CheckOps(const Environment& environment, bool builtins_decide) {
  MissingOps missing;
  for (const Subgraph& subgraph : environment.model->graph().subgraphs) {
    for (const Node& node : subgraph.nodes) {
      const Resolution resolution = Resolve(environment, subgraph, node);
      if (!resolution.found()) missing.Add(node, resolution);
    }
  }
  return missing.Report(builtins_decide);
}

}  // namespace tailor
