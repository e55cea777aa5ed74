#include "tensorflow_lite/model/reader.h"

#include <algorithm>

#include "tensorflow_lite/core/arithmetic.h"
#include "tensorflow_lite/model/slots.h"
#include "tensorflow_lite/model/table.h"

namespace tailor {
namespace {

Shape ToShape(const std::vector<int32_t>& dimensions) {
  Shape shape;
  for (int32_t dimension : dimensions) shape.Append(dimension);
  return shape;
}

template <class T>
std::vector<int32_t> Widened(Table vector) {
  const std::vector<T> values = vector.Vector<T>(0);
  return {values.begin(), values.end()};
}

std::vector<int32_t> ReadSparseIndices(Table dimension, int type_slot) {
  const Table vector = dimension.Child(type_slot + 1);
  const int type = dimension.Scalar<uint8_t>(type_slot);
  return type == 3 ? Widened<uint8_t>(vector) : type == 2 ? Widened<uint16_t>(vector) : vector.Vector<int32_t>(0);
}

std::shared_ptr<const Sparsity> ReadSparsity(Table table) {
  if (!table) return nullptr;
  auto sparsity = std::make_shared<Sparsity>();
  sparsity->traversal_order = table.Vector<int32_t>(SparsitySlot::kTraversalOrder);
  sparsity->block_map = table.Vector<int32_t>(SparsitySlot::kBlockMap);
  sparsity->dimensions =
      std::vector<Sparsity::Dimension>(Least(table.Count(SparsitySlot::kDimensions), 2 * kMaxRank + 1));
  for (size_t i = 0; i < sparsity->dimensions.size(); ++i) {
    const Table dimension = table.Element(SparsitySlot::kDimensions, i);
    sparsity->dimensions[i] = {dimension.Scalar<int8_t>(DimensionSlot::kFormat) != 0,
                               dimension.Scalar<int32_t>(DimensionSlot::kDenseSize),
                               ReadSparseIndices(dimension, DimensionSlot::kSegmentsType),
                               ReadSparseIndices(dimension, DimensionSlot::kIndicesType)};
  }
  return sparsity;
}

Status ReadQuantization(Table table, Quantization& quantization) {
  constexpr int kBlockwise = 2;
  const int details_type = table.Scalar<uint8_t>(QuantizationSlot::kDetailsType);
  TAILOR_REQUIRE(details_type <= kBlockwise, "quantization scheme %d is not supported", details_type);
  quantization.dimension = table.Scalar<int32_t>(QuantizationSlot::kDimension);
  if (details_type == kBlockwise) {
    const Table blockwise = table.Child(QuantizationSlot::kDetails);
    quantization.block_scales = blockwise.Scalar<int32_t>(BlockwiseSlot::kScales);
    quantization.block_zero_points = blockwise.Scalar<int32_t>(BlockwiseSlot::kZeroPoints);
    quantization.block_size = blockwise.Scalar<int32_t>(BlockwiseSlot::kBlockSize);
    TAILOR_REQUIRE(quantization.block_size > 0, "its quantization has blocks of %d", quantization.block_size);
    return {};
  }
  quantization.scales = table.Vector<float>(QuantizationSlot::kScales);
  if (quantization.scales.empty()) return {};
  const std::vector<int64_t> zero_points = table.Vector<int64_t>(QuantizationSlot::kZeroPoints);
  TAILOR_REQUIRE(zero_points.size() <= 1 || zero_points.size() == quantization.scales.size(),
                 "it has %zu scales but %zu zero points", quantization.scales.size(), zero_points.size());
  quantization.zero_points.assign(zero_points.begin(), zero_points.end());
  quantization.zero_points.resize(quantization.scales.size(), zero_points.empty() ? 0 : zero_points[0]);
  return {};
}

void ReadOptions(Table table, Node& node) {
  for (const OptionLayout& layout : kOptionLayouts) {
    if (layout.table != node.options_table) continue;
    node.options = std::vector<OptionValue>(std::strlen(layout.fields));
    for (size_t slot = 0; slot < node.options.size(); ++slot) {
      OptionValue& value = node.options[slot];
      value.present = table.Has(slot);
      const char encoding = layout.fields[slot];
      if (encoding == 'b') value.integer = table.Scalar<int8_t>(slot);
      if (encoding == 'i') value.integer = table.Scalar<int32_t>(slot);
      if (encoding == 'l') value.integer = table.Scalar<int64_t>(slot);
      if (encoding == 'f') value.real = table.Scalar<float>(slot);
      if (encoding == 's' || encoding == 'v') value.bytes = table.String(slot, encoding == 'v' ? 4 : 1);
    }
  }
}

std::vector<Signature::Binding> ReadBindings(Table signature, int slot) {
  std::vector<Signature::Binding> bindings(signature.Count(slot));
  for (size_t i = 0; i < bindings.size(); ++i) {
    const Table binding = signature.Element(slot, i);
    bindings[i] = {binding.String(BindingSlot::kName), binding.Scalar<int32_t>(BindingSlot::kTensor)};
  }
  return bindings;
}

class Reader {
 public:
  explicit Reader(const ModelFile& file)
      : file_(file), flat_(file.data, Least(file.size, FLATBUFFERS_MAX_BUFFER_SIZE - 1)), root_(Table::Root(flat_)) {}

  bool damaged() const { return flat_.damaged(); }

  Status Read(Graph& graph, std::vector<Model::Region>& regions) {
    const uint32_t version = root_.Scalar<uint32_t>(ModelSlot::kVersion);
    TAILOR_REQUIRE(version == 3, "it has schema version %u; only version 3 is supported", version);
    graph.description = root_.String(ModelSlot::kDescription);
    TAILOR_TRY(ReadBuffers(regions));
    TAILOR_TRY(Resize(graph.subgraphs, root_, ModelSlot::kSubgraphs, "subgraphs"));
    for (size_t i = 0; i < graph.subgraphs.size(); ++i) {
      TAILOR_TRY(ReadSubgraph(root_.Element(ModelSlot::kSubgraphs, i), graph.subgraphs[i]));
    }
    TAILOR_TRY(Resize(graph.signatures, root_, ModelSlot::kSignatures, "signatures"));
    for (size_t i = 0; i < graph.signatures.size(); ++i) {
      const Table table = root_.Element(ModelSlot::kSignatures, i);
      graph.signatures[i] = {table.String(SignatureSlot::kKey), table.Scalar<int32_t>(SignatureSlot::kSubgraph),
                             ReadBindings(table, SignatureSlot::kInputs), ReadBindings(table, SignatureSlot::kOutputs)};
    }
    TAILOR_TRY(Resize(graph.metadata, root_, ModelSlot::kMetadata, "metadata entries"));
    for (size_t i = 0; i < graph.metadata.size(); ++i) {
      const Table table = root_.Element(ModelSlot::kMetadata, i);
      const uint32_t buffer = table.Scalar<uint32_t>(MetadataSlot::kBuffer);
      graph.metadata[i] = {table.String(MetadataSlot::kName),
                           buffer < buffers_.size() ? buffers_[buffer].constant : nullptr};
    }
    return {};
  }

 private:
  struct StoredBuffer {
    uint64_t offset = 0, size = 0;
    std::shared_ptr<Constant> constant, copy;
  };

  template <class T>
  static Status Resize(std::vector<T>& items, Table table, int slot, const char* what, size_t* total = nullptr) {
    const size_t count = table.Count(slot);
    TAILOR_REQUIRE((total ? * total += count : count) <= kMaxItems, "it has more than the limit of one million %s",
                   what);
    items = std::vector<T>(count);  // a fraction of the code that growing it takes
    return {};
  }

  // Data stored after the FlatBuffer; offsets 0 and 1 mean that there is none.
  Status ReadExtent(Table table, int offset_slot, uint64_t& offset, uint64_t& size) const {
    offset = table.Scalar<uint64_t>(offset_slot);
    size = offset > 1 ? table.Scalar<uint64_t>(offset_slot + 1) : 0;
    TAILOR_REQUIRE(!size || (offset <= file_.size && size <= file_.size - offset),
                   "it is truncated: its data ends past the file's %zu bytes", file_.size);
    return {};
  }

  Status ReadBuffers(std::vector<Model::Region>& regions) {
    TAILOR_REQUIRE(root_.Count(ModelSlot::kBuffers) <= 2 * kMaxItems, "it has more than two million buffers");
    buffers_ = std::vector<StoredBuffer>(root_.Count(ModelSlot::kBuffers));
    for (size_t i = 0; i < buffers_.size(); ++i) {
      const Table table = root_.Element(ModelSlot::kBuffers, i);
      StoredBuffer& buffer = buffers_[i];
      TAILOR_TRY(ReadExtent(table, BufferSlot::kOffset, buffer.offset, buffer.size));
      if (const auto bytes = table.Bytes(BufferSlot::kData); !buffer.size && !bytes.empty()) {
        buffer.offset = reinterpret_cast<const std::byte*>(bytes.data()) - file_.data;
        buffer.size = bytes.size();
      }
    }
    const Buffer* discardable = file_.discardable && !BuffersOverlap() ? file_.discardable : nullptr;
    for (StoredBuffer& buffer : buffers_) {
      if (!buffer.size) continue;
      buffer.constant = Constant::Borrow(file_.data + buffer.offset, buffer.size, file_.owner, discardable);
      if (discardable) regions.push_back({static_cast<size_t>(buffer.offset), buffer.constant});
    }
    return {};
  }

  // Releasing one of two buffers that share bytes would take them from the other.
  bool BuffersOverlap() const {
    std::vector<const StoredBuffer*> order;
    for (const StoredBuffer& buffer : buffers_) {
      if (buffer.size) order.push_back(&buffer);
    }
    const auto by_offset = [](const StoredBuffer* a, const StoredBuffer* b) { return a->offset < b->offset; };
    std::make_heap(order.begin(), order.end(), by_offset);
    std::sort_heap(order.begin(), order.end(), by_offset);
    for (size_t i = 1; i < order.size(); ++i) {
      if (order[i - 1]->offset + order[i - 1]->size > order[i]->offset) return true;
    }
    return false;
  }

  // Kernels need their elements aligned, and slack after the last; a buffer that lacks either is copied on first use.
  std::shared_ptr<Constant> Usable(StoredBuffer& buffer, DataType type) const {
    if (!buffer.constant) return nullptr;
    const size_t alignment = type == DataType::kString ? 4 : Most(1, Least(SizeOf(type), 8));
    const bool aligned = reinterpret_cast<uintptr_t>(file_.data + buffer.offset) % alignment == 0;
    const bool has_slack = file_.discardable || buffer.offset + buffer.size + kReadSlack <= file_.size;
    if (aligned && has_slack) return buffer.constant;
    if (buffer.copy) return buffer.copy;
    return buffer.copy = Constant::Lazy(buffer.size, [stored = buffer.constant](std::byte* target) {
             return stored->Visit([&](const std::byte* source) { std::memcpy(target, source, stored->size()); });
           });
  }

  Status ReadTensor(Table table, Tensor& tensor) {
    tensor.name = table.String(TensorSlot::kName);
    const int type = table.Scalar<uint8_t>(TensorSlot::kType);
    TAILOR_REQUIRE(type < kNumDataTypes, "element type %d is not supported", type);
    tensor.type = static_cast<DataType>(type);
    tensor.shape = ToShape(table.Vector<int32_t>(TensorSlot::kShape));
    tensor.signature = ToShape(table.Vector<int32_t>(TensorSlot::kShapeSignature));
    if (tensor.signature.rank() == 0) tensor.signature = tensor.shape;
    tensor.is_variable = table.Scalar<uint8_t>(TensorSlot::kIsVariable);
    tensor.sparsity = ReadSparsity(table.Child(TensorSlot::kSparsity));
    TAILOR_REQUIRE(!table.Scalar<uint32_t>(TensorSlot::kExternalBuffer), "its data is in another file");
    if (const uint32_t buffer = table.Scalar<uint32_t>(TensorSlot::kBuffer)) {
      TAILOR_REQUIRE(buffer < buffers_.size(), "it names buffer %u of %zu", buffer, buffers_.size());
      tensor.constant = Usable(buffers_[buffer], tensor.type);
      // Each tensor's strings are checked, however many tensors share them.
      if (tensor.type == DataType::kString) string_bytes_ += buffers_[buffer].size;
      TAILOR_REQUIRE(string_bytes_ <= uint64_t{file_.size} + (1 << 30), "tensors repeat over 1 GiB of shared strings");
    }
    return ReadQuantization(table.Child(TensorSlot::kQuantization), tensor.quantization);
  }

  Status ReadNode(Table table, Node& node) {
    const uint32_t index = table.Scalar<uint32_t>(NodeSlot::kOpCode);
    const Table code = root_.Element(ModelSlot::kOpCodes, Least(index, INT32_MAX / 4));
    TAILOR_REQUIRE(code, "it names op code %u of %zu", index, root_.Count(ModelSlot::kOpCodes));
    node.op = static_cast<OpCode>(
        Most(code.Scalar<int8_t>(OpCodeSlot::kNarrowCode), code.Scalar<int32_t>(OpCodeSlot::kCode)));
    node.version = code.Scalar<int32_t>(OpCodeSlot::kVersion, 1);
    node.inputs = table.Vector<int>(NodeSlot::kInputs);
    node.outputs = table.Vector<int>(NodeSlot::kOutputs);
    node.intermediates = table.Vector<int>(NodeSlot::kIntermediates);
    if (node.op == OpCode::CUSTOM) {
      node.custom_name = code.String(OpCodeSlot::kCustomName);
      node.custom_options = table.String(NodeSlot::kCustomOptions);
      uint64_t offset, size;
      TAILOR_TRY(ReadExtent(table, NodeSlot::kLargeCustomOptionsOffset, offset, size));
      TAILOR_REQUIRE((large_options_ += size) <= file_.size, "its custom options are larger than the file");
      if (size) node.custom_options.assign(reinterpret_cast<const char*>(file_.data + offset), size);
    }
    const bool second_union = table.Scalar<uint8_t>(NodeSlot::kOptions2Type);
    const int type_slot = second_union ? NodeSlot::kOptions2Type : NodeSlot::kOptionsType;
    node.options_table = (second_union ? 256 : 0) + table.Scalar<uint8_t>(type_slot);
    ReadOptions(table.Child(type_slot + 1), node);
    return {};
  }

  Status ReadSubgraph(Table table, Subgraph& subgraph) {
    subgraph.name = table.String(SubgraphSlot::kName);
    subgraph.inputs = table.Vector<int>(SubgraphSlot::kInputs);
    subgraph.outputs = table.Vector<int>(SubgraphSlot::kOutputs);
    TAILOR_TRY(Resize(subgraph.tensors, table, SubgraphSlot::kTensors, "tensors", &tensors_));
    for (size_t i = 0; i < subgraph.tensors.size(); ++i) {
      Status status = ReadTensor(table.Element(SubgraphSlot::kTensors, i), subgraph.tensors[i]);
      if (!status.ok())
        return std::move(status).Within(Format("tensor %zu ('%s')", i, subgraph.tensors[i].name.c_str()));
    }
    TAILOR_TRY(Resize(subgraph.nodes, table, SubgraphSlot::kNodes, "nodes", &nodes_));
    for (size_t i = 0; i < subgraph.nodes.size(); ++i) {
      Status status = ReadNode(table.Element(SubgraphSlot::kNodes, i), subgraph.nodes[i]);
      if (!status.ok()) return std::move(status).Within(Format("node %zu", i));
    }
    return {};
  }

  const ModelFile& file_;
  FlatFile flat_;
  const Table root_;
  std::vector<StoredBuffer> buffers_;
  size_t tensors_ = 0, nodes_ = 0;
  uint64_t large_options_ = 0, string_bytes_ = 0;
};

}  // namespace

Status ReadGraph(const ModelFile& file, Graph& graph, std::vector<Model::Region>& regions) {
  Reader reader(file);
  Status status = reader.Read(graph, regions);
  TAILOR_REQUIRE(!reader.damaged(), "it is truncated or damaged: its %zu bytes are not a whole FlatBuffer%s", file.size,
                 file.size > INT32_MAX ? " within the limit of 2 GiB" : "");
  return status;
}

}  // namespace tailor
