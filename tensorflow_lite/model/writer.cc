#include "tensorflow_lite/model/writer.h"

#include <algorithm>
#include <map>
#include <tuple>

#include "flatbuffers/flatbuffer_builder.h"
#include "tensorflow_lite/model/archive.h"
#include "tensorflow_lite/model/slots.h"
#include "tensorflow_lite/model/table.h"

namespace tailor {
namespace {

using Offset = flatbuffers::Offset<void>;

constexpr size_t kDataAlignment = 16;
// Checked before each item is written, so it leaves room for an item's own tables.
constexpr size_t kLargestFile = FLATBUFFERS_MAX_BUFFER_SIZE - (16 << 20);

// One field of a table: a scalar of `size` bytes, or with size 0 an offset. Null offsets are left out.
struct Entry {
  Entry(int slot, Offset offset) : slot(slot), bits(offset.o), present(!offset.IsNull()) {}
  template <class T>
    requires std::is_arithmetic_v<T>
  Entry(int slot, T value, bool present) : slot(slot), size(sizeof value), present(present) {
    std::memcpy(&bits, &value, sizeof value);
  }
  template <class T>
    requires std::is_arithmetic_v<T>
  Entry(int slot, T value) : Entry(slot, value, value != 0) {}

  int slot, size = 0;
  uint64_t bits = 0;
  bool present;
};

class Writer {
 public:
  Writer() { buffers_.push_back(Write({})); }

  Status Write(const Graph& graph, const Extras& extras) {
    TAILOR_REQUIRE(!extras.file.unwritable, "the model has %s, which cannot be kept", extras.file.unwritable);
    std::vector<Offset> subgraphs(graph.subgraphs.size()), metadata, signatures;
    for (size_t i = 0; i < subgraphs.size(); ++i) {
      TAILOR_TRY(WriteSubgraph(graph.subgraphs[i], extras.subgraphs[i], subgraphs[i]));
    }
    for (const Metadata& entry : graph.metadata) {
      uint32_t buffer;
      TAILOR_TRY(BufferOf(entry.content.get(), buffer));
      metadata.push_back(Write({{MetadataSlot::kName, Text(entry.name)}, {MetadataSlot::kBuffer, buffer}}));
    }
    std::vector<uint32_t> unnamed;
    for (const std::string& content : extras.file.unnamed_metadata) {
      TAILOR_TRY(MakeRoom(content.size()));
      unnamed.push_back(NewBuffer(content.data(), content.size()));
    }
    for (const Signature& signature : graph.signatures) {
      signatures.push_back(Write({{SignatureSlot::kInputs, Bindings(signature.inputs)},
                                  {SignatureSlot::kOutputs, Bindings(signature.outputs)},
                                  {SignatureSlot::kKey, Text(signature.key)},
                                  {SignatureSlot::kSubgraph, signature.subgraph}}));
    }
    builder_.Finish(Write({{ModelSlot::kVersion, 3},
                           {ModelSlot::kOpCodes, List(codes_)},
                           {ModelSlot::kSubgraphs, List(subgraphs)},
                           {ModelSlot::kDescription, Text(graph.description)},
                           {ModelSlot::kBuffers, List(buffers_)},
                           {ModelSlot::kMetadataBuffers, ListIfAny(unnamed)},
                           {ModelSlot::kMetadata, ListIfAny(metadata)},
                           {ModelSlot::kSignatures, ListIfAny(signatures)}}),
                    "TFL3");
    return {};
  }

  std::span<const uint8_t> bytes() const { return {builder_.GetBufferPointer(), builder_.GetSize()}; }

 private:
  Offset Write(const std::vector<Entry>& entries) {
    const auto start = builder_.StartTable();
    // Widest first, for the least padding.
    for (int size : {8, 4, 0, 1}) {
      for (const Entry& entry : entries) {
        if (!entry.present || entry.size != size) continue;
        const auto field = Table::Offset(entry.slot);
        if (size == 8) builder_.AddElement(field, entry.bits);
        if (size == 4) builder_.AddElement(field, static_cast<uint32_t>(entry.bits));
        if (size == 0) builder_.AddOffset(field, Offset(static_cast<uint32_t>(entry.bits)));
        if (size == 1) builder_.AddElement(field, static_cast<uint8_t>(entry.bits));
      }
    }
    return builder_.EndTable(start);
  }

  Offset Text(const std::string& text) { return builder_.CreateString(text).Union(); }

  template <class T>
  Offset List(const std::vector<T>& elements) {
    return builder_.CreateVector(elements).Union();
  }
  template <class T>
  Offset ListIfAny(const std::vector<T>& elements) {
    return elements.empty() ? 0 : List(elements);
  }
  Offset Dimensions(const Shape& shape) { return builder_.CreateVector(shape.begin(), shape.rank()).Union(); }

  Offset Bytes(const void* data, size_t size, size_t alignment) {
    if (!size) return 0;
    builder_.ForceVectorAlignment(size, 1, alignment);
    return builder_.CreateVector(static_cast<const uint8_t*>(data), size).Union();
  }
  Offset Bytes(const std::string& bytes, size_t alignment = 1) { return Bytes(bytes.data(), bytes.size(), alignment); }

  Status MakeRoom(size_t size) const {
    TAILOR_REQUIRE(size <= kLargestFile && builder_.GetSize() <= kLargestFile - size,
                   "the model is larger than the limit of 2 GiB");
    return {};
  }

  uint32_t NewBuffer(const void* data, size_t size) {
    buffers_.push_back(Write({{BufferSlot::kData, Bytes(data, size, kDataAlignment)}}));
    return static_cast<uint32_t>(buffers_.size() - 1);
  }

  // Tensors that share a constant share a buffer.
  Status BufferOf(Constant* constant, uint32_t& buffer) {
    buffer = buffer_of_[constant];
    TAILOR_TRY(MakeRoom(constant && !buffer ? constant->size() : 0));
    if (!constant || buffer) return {};
    return constant->Visit(
        [&](const std::byte* data) { buffer = buffer_of_[constant] = NewBuffer(data, constant->size()); });
  }

  Offset Bindings(const std::vector<Signature::Binding>& bindings) {
    std::vector<Offset> tables;
    for (const auto& [name, tensor] : bindings) {
      tables.push_back(Write({{BindingSlot::kName, Text(name)}, {BindingSlot::kTensor, tensor}}));
    }
    return List(tables);
  }

  Offset WriteQuantization(const Quantization& quantization, const TensorExtras& extras) {
    const bool blockwise = quantization.block_size;
    if (quantization.scales.empty() && !blockwise && extras.min.empty() && extras.max.empty()) return 0;
    const std::vector<int64_t> zero_points(quantization.zero_points.begin(), quantization.zero_points.end());
    const Offset details = !blockwise ? 0
                                      : Write({{BlockwiseSlot::kScales, quantization.block_scales},
                                               {BlockwiseSlot::kZeroPoints, quantization.block_zero_points},
                                               {BlockwiseSlot::kBlockSize, quantization.block_size}});
    return Write({{QuantizationSlot::kMin, ListIfAny(extras.min)},
                  {QuantizationSlot::kMax, ListIfAny(extras.max)},
                  {QuantizationSlot::kScales, ListIfAny(quantization.scales)},
                  {QuantizationSlot::kZeroPoints, ListIfAny(zero_points)},
                  {QuantizationSlot::kDetailsType, static_cast<uint8_t>(blockwise ? 2 : 0)},
                  {QuantizationSlot::kDetails, details},
                  {QuantizationSlot::kDimension, quantization.dimension}});
  }

  // In the narrowest of the format's three types.
  void AddSparseIndices(const std::vector<int32_t>& indices, int type_slot, std::vector<Entry>& entries) {
    uint32_t bits = 0;
    for (int32_t index : indices) bits |= index;
    const uint8_t type = bits <= UINT8_MAX ? 3 : bits <= UINT16_MAX ? 2 : 1;
    const Offset values = type == 3   ? List(std::vector<uint8_t>(indices.begin(), indices.end()))
                          : type == 2 ? List(std::vector<uint16_t>(indices.begin(), indices.end()))
                                      : List(indices);
    entries.insert(entries.end(), {{type_slot, type}, {type_slot + 1, Write({{0, values}})}});
  }

  Status WriteSparsity(const Sparsity& sparsity, Offset& table) {
    std::vector<Offset> dimensions;
    for (const Sparsity::Dimension& dimension : sparsity.dimensions) {
      TAILOR_TRY(MakeRoom(4 * (dimension.segments.size() + dimension.indices.size())));
      std::vector<Entry> entries = {{DimensionSlot::kFormat, dimension.compressed},
                                    {DimensionSlot::kDenseSize, dimension.dense_size}};
      if (dimension.compressed) {
        AddSparseIndices(dimension.segments, DimensionSlot::kSegmentsType, entries);
        AddSparseIndices(dimension.indices, DimensionSlot::kIndicesType, entries);
      }
      dimensions.push_back(Write(entries));
    }
    table = Write({{SparsitySlot::kTraversalOrder, List(sparsity.traversal_order)},
                   {SparsitySlot::kBlockMap, ListIfAny(sparsity.block_map)},
                   {SparsitySlot::kDimensions, List(dimensions)}});
    return {};
  }

  Status WriteTensor(const Tensor& tensor, const TensorExtras& extras, Offset& table) {
    TAILOR_REQUIRE(!extras.unwritable, "tensor '%s' has %s, which cannot be kept", tensor.name.c_str(),
                   extras.unwritable);
    uint32_t buffer;
    TAILOR_TRY(BufferOf(tensor.constant.get(), buffer));
    Offset sparsity;
    if (tensor.sparsity) TAILOR_TRY(WriteSparsity(*tensor.sparsity, sparsity));
    TAILOR_TRY(MakeRoom(tensor.name.size() + 12 * tensor.quantization.scales.size() +
                        4 * (extras.min.size() + extras.max.size())));
    table = Write({{TensorSlot::kShape, Dimensions(tensor.shape)},
                   {TensorSlot::kType, static_cast<uint8_t>(tensor.type)},
                   {TensorSlot::kBuffer, buffer},
                   {TensorSlot::kName, Text(tensor.name)},
                   {TensorSlot::kQuantization, WriteQuantization(tensor.quantization, extras)},
                   {TensorSlot::kIsVariable, tensor.is_variable},
                   {TensorSlot::kSparsity, sparsity},
                   {TensorSlot::kShapeSignature, tensor.signature == tensor.shape ? 0 : Dimensions(tensor.signature)},
                   {TensorSlot::kHasRank, extras.has_rank}});
    return {};
  }

  uint32_t CodeOf(const Node& node) {
    const auto [found, is_new] = code_of_.try_emplace({node.op, node.version, node.custom_name}, codes_.size());
    if (is_new) {
      const auto code = static_cast<int32_t>(node.op);
      codes_.push_back(Write({{OpCodeSlot::kNarrowCode, static_cast<int8_t>(std::min(code, INT8_MAX))},
                              {OpCodeSlot::kCustomName, node.op == OpCode::CUSTOM ? Text(node.custom_name) : 0},
                              {OpCodeSlot::kVersion, node.version, node.version != 1},
                              {OpCodeSlot::kCode, code}}));
    }
    return found->second;
  }

  Offset WriteOptions(const Node& node) {
    std::vector<Entry> entries;
    for (const OptionLayout& layout : kOptionLayouts) {
      for (int slot = 0; layout.table == node.options_table && slot < node.options.size(); ++slot) {
        const OptionValue& value = node.options[slot];
        const char encoding = value.present ? layout.fields[slot] : '-';
        if (encoding == 'b') entries.emplace_back(slot, static_cast<int8_t>(value.integer), true);
        if (encoding == 'i') entries.emplace_back(slot, static_cast<int32_t>(value.integer), true);
        if (encoding == 'l') entries.emplace_back(slot, value.integer, true);
        if (encoding == 'f') entries.emplace_back(slot, value.real, true);
        if (encoding == 's') entries.emplace_back(slot, Text(value.bytes));
        if (encoding != 'v') continue;
        std::vector<uint32_t> words(value.bytes.size() / 4);
        std::copy(value.bytes.begin(), value.bytes.end(), reinterpret_cast<char*>(words.data()));
        entries.emplace_back(slot, List(words));
      }
    }
    return node.options_table ? Write(entries) : 0;
  }

  Status WriteNode(const Node& node, const NodeExtras& extras, Offset& table) {
    TAILOR_REQUIRE(!extras.unwritable, "a %s node has %s, which cannot be kept", node.name().c_str(),
                   extras.unwritable);
    const std::string& payload = node.op == OpCode::CUSTOM ? node.custom_options : extras.builtin_payload;
    size_t size = payload.size() + node.custom_name.size() + 5 * (node.inputs.size() + node.outputs.size());
    for (const OptionValue& value : node.options) size += value.bytes.size();
    TAILOR_TRY(MakeRoom(size));
    const int type_slot = node.options_table >= 256 ? NodeSlot::kOptions2Type : NodeSlot::kOptionsType;
    table = Write({{NodeSlot::kOpCode, CodeOf(node)},
                   {NodeSlot::kInputs, List(node.inputs)},
                   {NodeSlot::kOutputs, List(node.outputs)},
                   {type_slot, static_cast<uint8_t>(node.options_table)},
                   {type_slot + 1, WriteOptions(node)},
                   {NodeSlot::kCustomOptions, Bytes(payload, kDataAlignment)},
                   {NodeSlot::kMutatedInputs, Bytes(extras.mutated_inputs)},
                   {NodeSlot::kIntermediates, ListIfAny(node.intermediates)},
                   {NodeSlot::kDebugMetadata, extras.debug_metadata, extras.debug_metadata != -1}});
    return {};
  }

  Status WriteSubgraph(const Subgraph& subgraph, const SubgraphExtras& extras, Offset& table) {
    TAILOR_REQUIRE((tensors_ += subgraph.tensors.size()) <= kMaxItems && (nodes_ += subgraph.nodes.size()) <= kMaxItems,
                   "the model has more than the limit of one million tensors or nodes");
    std::vector<Offset> tensors(subgraph.tensors.size()), nodes(subgraph.nodes.size());
    for (size_t i = 0; i < tensors.size(); ++i)
      TAILOR_TRY(WriteTensor(subgraph.tensors[i], extras.tensors[i], tensors[i]));
    for (size_t i = 0; i < nodes.size(); ++i) TAILOR_TRY(WriteNode(subgraph.nodes[i], extras.nodes[i], nodes[i]));
    table = Write({{SubgraphSlot::kTensors, List(tensors)},
                   {SubgraphSlot::kInputs, List(subgraph.inputs)},
                   {SubgraphSlot::kOutputs, List(subgraph.outputs)},
                   {SubgraphSlot::kNodes, List(nodes)},
                   {SubgraphSlot::kName, Text(subgraph.name)},
                   {SubgraphSlot::kDebugMetadata, extras.debug_metadata, extras.debug_metadata != -1}});
    return {};
  }

  flatbuffers::FlatBufferBuilder builder_;
  std::vector<Offset> buffers_, codes_;
  std::map<const Constant*, uint32_t> buffer_of_;
  std::map<std::tuple<OpCode, int, std::string>, uint32_t> code_of_;
  size_t tensors_ = 0, nodes_ = 0;
};

}  // namespace

Status WriteModel(const Graph& graph, const Extras& extras, Buffer& file) {
  Writer writer;
  std::string appended = extras.file.appended;
  Status status = writer.Write(graph, extras);
  if (status.ok()) status = MoveArchive(appended, writer.bytes().size());
  if (!status.ok()) return Error(StatusCode::kInvalidArgument, "cannot save: %s", status.message());
  const auto model = writer.bytes();
  TAILOR_TRY(file.Allocate(model.size() + appended.size()));
  std::copy(appended.begin(), appended.end(), std::copy(model.begin(), model.end(), file.as<char>()));
  return {};
}

}  // namespace tailor
