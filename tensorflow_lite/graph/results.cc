#include "tensorflow_lite/graph/results.h"

#include <algorithm>

#include "tensorflow_lite/core/calls.h"
#include "tensorflow_lite/runtime/registry.h"

namespace tailor::graph {
namespace {

using enum OpCode;

constexpr int kMaxOutputs = 1'000'000;

bool IsAmong(OpCode op, std::initializer_list<OpCode> ops) {
  return std::find(ops.begin(), ops.end(), op) != ops.end();
}

// Each element of the output is one of the input's, or lies between them.
bool KeepsQuantization(OpCode op) {
  return IsAmong(op, {AVERAGE_POOL_2D,
                      BATCH_TO_SPACE_ND,
                      BROADCAST_TO,
                      CONCATENATION,
                      DEPTH_TO_SPACE,
                      EXPAND_DIMS,
                      GATHER,
                      GATHER_ND,
                      MAXIMUM,
                      MAX_POOL_2D,
                      MEAN,
                      MINIMUM,
                      MIRROR_PAD,
                      PACK,
                      PAD,
                      REDUCE_MAX,
                      REDUCE_MIN,
                      RELU,
                      RELU6,
                      RESHAPE,
                      RESIZE_BILINEAR,
                      RESIZE_NEAREST_NEIGHBOR,
                      REVERSE_V2,
                      SLICE,
                      SPACE_TO_BATCH_ND,
                      SPACE_TO_DEPTH,
                      SPLIT,
                      SPLIT_V,
                      SQUEEZE,
                      STRIDED_SLICE,
                      TILE,
                      TOPK_V2,
                      TRANSPOSE,
                      UNPACK});
}

// The types, as numbers, of the outputs of an op whose data is of type `data`.
std::vector<int> TypesOf(const Node& node, int data) {
  const auto one = [](DataType type) { return std::vector{static_cast<int>(type)}; };
  const auto several = [&](int count) { return std::vector(count < 0 || count > kMaxOutputs ? 0 : count, data); };
  if (IsAmong(node.op, {EQUAL, NOT_EQUAL, LESS, LESS_EQUAL, GREATER, GREATER_EQUAL})) return one(DataType::kBool);
  if (IsAmong(node.op, {RANK, BUCKETIZE, LSH_PROJECTION})) return one(DataType::kInt32);
  if (IsAmong(node.op, {WHERE, MULTINOMIAL})) return one(DataType::kInt64);
  if (IsAmong(node.op, {DEQUANTIZE, RANDOM_UNIFORM, RANDOM_STANDARD_NORMAL})) return one(DataType::kFloat32);
  if (IsAmong(node.op, {VAR_HANDLE, HASHTABLE})) return one(DataType::kResource);
  if (IsAmong(node.op, {REAL, IMAG, COMPLEX_ABS})) {
    return one(data == static_cast<int>(DataType::kComplex128) ? DataType::kFloat64 : DataType::kFloat32);
  }
  switch (node.op) {
    case RFFT2D:
      return one(DataType::kComplex64);
    case CAST:
      return {node.option(CastOptions::out_data_type)};
    case SHAPE:
      return {node.option(ShapeOptions::out_type)};
    case ARG_MAX:
      return {node.option(ArgMaxOptions::output_type)};
    case ARG_MIN:
      return {node.option(ArgMinOptions::output_type)};
    case TOPK_V2:
      return {data, static_cast<int>(DataType::kInt32)};
    case UNIQUE:
      return {data, node.option(UniqueOptions::idx_out_type)};
    case SPLIT:
      return several(node.option(SplitOptions::num_splits));
    case SPLIT_V:
      return several(node.option(SplitVOptions::num_splits));
    case UNPACK:
      return several(node.option(UnpackOptions::num));
    default:
      return {data};
  }
}

}  // namespace

Status DeclareResults(const Operator& op, const Refs& inputs, std::vector<Result>& results) {
  results = op.results;
  if (!results.empty() || op.file) return {};
  const Node& node = op.node;
  TAILOR_REFUSE_UNLESS(CalleeFields(node.op).empty(), "%s needs functions, so it cannot be made by name",
                       node.name().c_str());
  TAILOR_REFUSE_UNLESS(!IsAmong(node.op, {CUSTOM, QUANTIZE, BITCAST, READ_VARIABLE, HASHTABLE_FIND}),
                       "the types of the outputs of %s must be given", node.name().c_str());
  TAILOR_REFUSE_UNLESS(!IsAmong(node.op, {ASSIGN_VARIABLE, HASHTABLE_IMPORT}),
                       "%s has no output, so a graph cannot be built on it", node.name().c_str());
  size_t position = 0;
  for (const OpEntry& entry : SelectedOps().ops) {
    if (entry.code == static_cast<int>(node.op) && entry.key_side == KeySide::kInput) position = entry.key_position;
  }
  const Tensor none;
  const Tensor& data = position < inputs.size() && inputs[position] ? inputs[position]->tensor : none;
  for (int type : TypesOf(node, static_cast<int>(data.type))) {
    TAILOR_REFUSE_UNLESS(type >= 0 && type < kNumDataTypes, "there is no type %d", type);
    Result& result = results.emplace_back(Result{static_cast<DataType>(type)});
    const bool is_data = result.type == data.type && !IsAmong(node.op, {SHAPE, RANK, ARG_MAX, ARG_MIN});
    if (!is_data || data.quantization.scales.empty() || data.type == DataType::kFloat32) continue;
    TAILOR_REFUSE_UNLESS(
        KeepsQuantization(node.op) && data.quantization.scales.size() == 1,
        "%s of a quantized tensor needs the quantization of its output; give that, or dequantize first",
        node.name().c_str());
    result.quantization = data.quantization;
  }
  TAILOR_REFUSE_UNLESS(!results.empty(), "%s needs a number of outputs from 1 to %d", node.name().c_str(), kMaxOutputs);
  return {};
}

}  // namespace tailor::graph
