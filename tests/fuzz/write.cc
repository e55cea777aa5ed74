#include "tests/fuzz/write.h"

#include "flatbuffers/flatbuffer_builder.h"
#include "tensorflow_lite/model/slots.h"

namespace tailor::fuzz {
namespace {

using Reference = flatbuffers::Offset<void>;

// A table's field: a scalar of `size` bytes, or with size 0 a reference.
struct Entry {
  template <class T>
  Entry(int slot, T scalar) : slot(slot), size(sizeof scalar) {
    std::memcpy(&bits, &scalar, sizeof scalar);
  }
  Entry(int slot, Reference reference) : slot(slot), size(0), bits(reference.o) {}

  int slot;
  size_t size;
  uint64_t bits = 0;
};

class Writer {
 public:
  std::string File(const Graph& graph) {
    buffers_.push_back(Table({}));
    const Reference subgraphs = Tables(graph.subgraphs);
    builder_.Finish(Table({{ModelSlot::kVersion, 3},
                           {ModelSlot::kOpCodes, Vector(codes_)},
                           {ModelSlot::kSubgraphs, subgraphs},
                           {ModelSlot::kDescription, Bytes(graph.description)},
                           {ModelSlot::kBuffers, Vector(buffers_)}}),
                    "TFL3");
    return {reinterpret_cast<const char*>(builder_.GetBufferPointer()), builder_.GetSize()};
  }

 private:
  Reference Table(const std::vector<Entry>& entries) {
    const auto start = builder_.StartTable();
    for (const Entry& entry : entries) {
      const auto field = flatbuffers::FieldIndexToOffset(entry.slot);
      if (entry.size == 0) builder_.AddOffset(field, Reference(entry.bits));
      if (entry.size == 1) builder_.AddElement<uint8_t>(field, entry.bits);
      if (entry.size == 4) builder_.AddElement<uint32_t>(field, entry.bits);
      if (entry.size == 8) builder_.AddElement<uint64_t>(field, entry.bits);
    }
    return builder_.EndTable(start);
  }

  template <class T>
  Reference Vector(const std::vector<T>& elements) {
    return builder_.CreateVector(elements).Union();
  }
  Reference Bytes(const std::string& bytes) { return builder_.CreateString(bytes).Union(); }

  template <class T>
  Reference Tables(const std::vector<T>& items) {
    std::vector<Reference> tables;
    for (const T& item : items) tables.push_back(Of(item));
    return Vector(tables);
  }

  Reference Of(const Subgraph& subgraph) {
    return Table({{SubgraphSlot::kTensors, Tables(subgraph.tensors)},
                  {SubgraphSlot::kInputs, Vector(subgraph.inputs)},
                  {SubgraphSlot::kOutputs, Vector(subgraph.outputs)},
                  {SubgraphSlot::kNodes, Tables(subgraph.nodes)}});
  }

  Reference Of(const Tensor& tensor) {
    if (tensor.constant) buffers_.push_back(Table({{BufferSlot::kData, Bytes(Content(*tensor.constant))}}));
    return Table({{TensorSlot::kShape, Vector<int32_t>({tensor.shape.begin(), tensor.shape.end()})},
                  {TensorSlot::kType, tensor.type},
                  {TensorSlot::kBuffer, static_cast<uint32_t>(tensor.constant ? buffers_.size() - 1 : 0)},
                  {TensorSlot::kQuantization, Of(tensor.quantization)},
                  {TensorSlot::kIsVariable, tensor.is_variable},
                  {TensorSlot::kSparsity, tensor.sparsity ? Of(*tensor.sparsity) : Reference()}});
  }

  Reference Of(const Quantization& quantization) {
    if (quantization.block_size) {
      return Table({{QuantizationSlot::kDetailsType, uint8_t{2}},
                    {QuantizationSlot::kDetails, Table({{BlockwiseSlot::kScales, quantization.block_scales},
                                                        {BlockwiseSlot::kZeroPoints, quantization.block_zero_points},
                                                        {BlockwiseSlot::kBlockSize, quantization.block_size}})}});
    }
    if (quantization.scales.empty()) return {};
    const std::vector<int64_t> zero_points(quantization.zero_points.begin(), quantization.zero_points.end());
    return Table({{QuantizationSlot::kScales, Vector(quantization.scales)},
                  {QuantizationSlot::kZeroPoints, Vector(zero_points)},
                  {QuantizationSlot::kDimension, quantization.dimension}});
  }

  Reference Of(const Sparsity& sparsity) {
    return Table({{SparsitySlot::kTraversalOrder, Vector(sparsity.traversal_order)},
                  {SparsitySlot::kBlockMap, Vector(sparsity.block_map)},
                  {SparsitySlot::kDimensions, Tables(sparsity.dimensions)}});
  }

  Reference Of(const Sparsity::Dimension& dimension) {
    return Table({{DimensionSlot::kFormat, dimension.compressed},
                  {DimensionSlot::kDenseSize, dimension.dense_size},
                  {DimensionSlot::kSegmentsType, uint8_t{1}},
                  {DimensionSlot::kSegmentsType + 1, Table({{0, Vector(dimension.segments)}})},
                  {DimensionSlot::kIndicesType, uint8_t{1}},
                  {DimensionSlot::kIndicesType + 1, Table({{0, Vector(dimension.indices)}})}});
  }

  Reference Of(const Node& node) {
    codes_.push_back(Table({{OpCodeSlot::kCustomName, Bytes(node.custom_name)}, {OpCodeSlot::kCode, node.op}}));
    const int type_slot = node.options_table < 256 ? NodeSlot::kOptionsType : NodeSlot::kOptions2Type;
    return Table({{NodeSlot::kOpCode, static_cast<uint32_t>(codes_.size() - 1)},
                  {NodeSlot::kInputs, Vector(node.inputs)},
                  {NodeSlot::kOutputs, Vector(node.outputs)},
                  {NodeSlot::kIntermediates, Vector(node.intermediates)},
                  {NodeSlot::kCustomOptions, Bytes(node.custom_options)},
                  {type_slot, static_cast<uint8_t>(node.options_table)},
                  {type_slot + 1, OptionsOf(node)}});
  }

  Reference OptionsOf(const Node& node) {
    std::vector<Entry> entries;
    for (const OptionLayout& layout : kOptionLayouts) {
      for (size_t slot = 0; layout.table == node.options_table && slot < node.options.size(); ++slot) {
        const OptionValue& value = node.options[slot];
        const char encoding = value.present ? layout.fields[slot] : '-';
        std::vector<int32_t> words(value.bytes.size() / 4);
        if (!words.empty()) std::memcpy(words.data(), value.bytes.data(), 4 * words.size());
        if (encoding == 'b') entries.emplace_back(slot, static_cast<int8_t>(value.integer));
        if (encoding == 'i') entries.emplace_back(slot, static_cast<int32_t>(value.integer));
        if (encoding == 'l') entries.emplace_back(slot, value.integer);
        if (encoding == 'f') entries.emplace_back(slot, value.real);
        if (encoding == 's') entries.emplace_back(slot, Bytes(value.bytes));
        if (encoding == 'v') entries.emplace_back(slot, Vector(words));
      }
    }
    return Table(entries);
  }

  flatbuffers::FlatBufferBuilder builder_;
  std::vector<Reference> buffers_, codes_;
};

}  // namespace

std::string Write(const Graph& graph) { return Writer().File(graph); }

std::string Content(Constant& constant) {
  std::string content;
  (void)constant.Visit(
      [&](const std::byte* data) { content.assign(reinterpret_cast<const char*>(data), constant.size()); });
  return content;
}

}  // namespace tailor::fuzz
