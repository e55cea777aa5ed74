#include "tensorflow_lite/model/extras.h"

#include <algorithm>
#include <string_view>

#include "tensorflow_lite/core/arithmetic.h"
#include "tensorflow_lite/model/slots.h"
#include "tensorflow_lite/model/table.h"

namespace tailor {
namespace {

// Tables may share one list of 32,765 slots. One with more than this many counts as newer, unseen.
constexpr int kMostSlots = 64;

// Walks every table, to find the fields that the reader passes over and the place where the model ends.
class Surveyor {
 public:
  explicit Surveyor(std::span<const std::byte> file)
      : file_(reinterpret_cast<const char*>(file.data()), file.size()),
        flat_(file.data(), Least(file.size(), FLATBUFFERS_MAX_BUFFER_SIZE - 1)),
        root_(Table::Root(flat_)) {}

  Status Read(Extras& extras) {
    const char*& unwritable = extras.file.unwritable;
    Visit(root_, ".44s444444", unwritable);
    for (int slot : {ModelSlot::kExternalGroups, ModelSlot::kExternalBuffers}) {
      if (root_.Count(slot)) unwritable = "buffers in other files";
    }
    VisitAll(root_, ModelSlot::kOpCodes, ".s..", unwritable);
    VisitAll(root_, ModelSlot::kMetadata, "s.", unwritable);
    VisitAll(root_, ModelSlot::kBuffers, "1..", unwritable);
    for (size_t i = 0; i < root_.Count(ModelSlot::kBuffers); ++i) {
      Extent(root_.Element(ModelSlot::kBuffers, i), BufferSlot::kOffset);
    }
    for (size_t i = 0; i < root_.Count(ModelSlot::kSignatures); ++i) {
      const Table signature = root_.Element(ModelSlot::kSignatures, i);
      Visit(signature, "44ss.", unwritable);
      for (int side : {SignatureSlot::kInputs, SignatureSlot::kOutputs}) VisitAll(signature, side, "s.", unwritable);
    }
    for (uint32_t index : root_.Vector<uint32_t>(ModelSlot::kMetadataBuffers)) {
      const Table buffer = root_.Element(ModelSlot::kBuffers, Least(index, INT32_MAX / 4));
      if (buffer.Scalar<uint64_t>(BufferSlot::kOffset) > 1) unwritable = "unnamed metadata outside the FlatBuffer";
      extras.file.unnamed_metadata.push_back(buffer.String(BufferSlot::kData));
    }
    extras.subgraphs.resize(root_.Count(ModelSlot::kSubgraphs));
    for (size_t i = 0; i < extras.subgraphs.size(); ++i) {
      ReadSubgraph(root_.Element(ModelSlot::kSubgraphs, i), extras.subgraphs[i], unwritable);
    }
    if (flat_.damaged()) return Error(StatusCode::kInvalidArgument, "not a valid .tflite model: it is damaged");
    const std::string_view rest = file_.substr(Least(end_, file_.size()));
    if (rest.find_first_not_of('\0') != rest.npos) extras.file.appended = rest;
    return {};
  }

 private:
  void Reach(const uint8_t* start, size_t size) {
    end_ = Most(end_, RoundUp(reinterpret_cast<const char*>(start) - file_.data() + size, 4));
  }

  void Extent(Table table, int offset_slot) {
    const uint64_t offset = table.Scalar<uint64_t>(offset_slot);
    if (offset > 1) end_ = Most(end_, offset + table.Scalar<uint64_t>(offset_slot + 1));
  }

  // `layout` has a letter for each known slot: a digit for a vector with elements of that size, or s for a string.
  void Visit(Table table, std::string_view layout, const char*& unwritable) {
    if (!table) return;
    Reach(table.begin(), table.size());
    for (int slot = 0; slot < Least(table.num_slots(), kMostSlots + 1); ++slot) {
      if (slot < kMostSlots && !table.Has(slot)) continue;
      if (slot >= layout.size()) {
        unwritable = "a field that is newer than this library";
        continue;
      }
      const char kind = layout[slot];
      if (kind != 's' && (kind < '1' || kind > '8')) continue;
      const auto bytes = table.Bytes(slot, kind == 's' ? 1 : kind - '0');
      if (bytes.data()) Reach(bytes.data(), bytes.size() + (kind == 's'));
    }
  }

  void VisitAll(Table parent, int slot, std::string_view layout, const char*& unwritable) {
    for (size_t i = 0; i < parent.Count(slot); ++i) Visit(parent.Element(slot, i), layout, unwritable);
  }

  void ReadSubgraph(Table table, SubgraphExtras& subgraph, const char*& unwritable) {
    Visit(table, "4444s.", unwritable);
    subgraph.debug_metadata = table.Scalar<int32_t>(SubgraphSlot::kDebugMetadata, -1);
    subgraph.tensors.resize(table.Count(SubgraphSlot::kTensors));
    for (size_t i = 0; i < subgraph.tensors.size(); ++i) {
      ReadTensor(table.Element(SubgraphSlot::kTensors, i), subgraph.tensors[i]);
    }
    subgraph.nodes.resize(table.Count(SubgraphSlot::kNodes));
    for (size_t i = 0; i < subgraph.nodes.size(); ++i)
      ReadNode(table.Element(SubgraphSlot::kNodes, i), subgraph.nodes[i]);
  }

  void ReadTensor(Table table, TensorExtras& tensor) {
    Visit(table, "4..s...4.4.", tensor.unwritable);
    tensor.has_rank = table.Scalar<uint8_t>(TensorSlot::kHasRank);
    if (table.Count(TensorSlot::kVariants)) tensor.unwritable = "the element types of a variant";

    const Table quantization = table.Child(TensorSlot::kQuantization);
    Visit(quantization, "4448...", tensor.unwritable);
    tensor.min = quantization.Vector<float>(QuantizationSlot::kMin);
    tensor.max = quantization.Vector<float>(QuantizationSlot::kMax);
    if (const int scheme = quantization.Scalar<uint8_t>(QuantizationSlot::kDetailsType); scheme == 1) {
      tensor.unwritable = "custom quantization";
    } else if (scheme) {
      const Table blockwise = quantization.Child(QuantizationSlot::kDetails);
      Visit(blockwise, "...4", tensor.unwritable);
      if (blockwise.Count(BlockwiseSlot::kBlockShape)) tensor.unwritable = "quantization in blocks of several axes";
      if (quantization.Count(QuantizationSlot::kScales)) tensor.unwritable = "both scales and blockwise scales";
    }

    const Table sparsity = table.Child(TensorSlot::kSparsity);
    Visit(sparsity, "444", tensor.unwritable);
    if (sparsity.Count(SparsitySlot::kDimensions) > 2 * kMaxRank) tensor.unwritable = "over 16 sparse dimensions";
    for (size_t i = 0; i < sparsity.Count(SparsitySlot::kDimensions); ++i) {
      const Table dimension = sparsity.Element(SparsitySlot::kDimensions, i);
      Visit(dimension, "......", tensor.unwritable);
      for (int slot : {DimensionSlot::kSegmentsType, DimensionSlot::kIndicesType}) {
        const int type = dimension.Scalar<uint8_t>(slot);
        Visit(dimension.Child(slot + 1), type == 3 ? "1" : type == 2 ? "2" : "4", tensor.unwritable);
      }
    }
  }

  void ReadNode(Table table, NodeExtras& node) {
    Visit(table, ".44..1.14.....", node.unwritable);
    Extent(table, NodeSlot::kLargeCustomOptionsOffset);
    node.mutated_inputs = table.String(NodeSlot::kMutatedInputs);
    node.debug_metadata = table.Scalar<int32_t>(NodeSlot::kDebugMetadata, -1);
    if (table.Scalar<uint8_t>(NodeSlot::kCustomOptionsFormat)) node.unwritable = "custom options in a newer format";
    const Table code = root_.Element(ModelSlot::kOpCodes, table.Scalar<uint32_t>(NodeSlot::kOpCode));
    const int op = Most(code.Scalar<int8_t>(OpCodeSlot::kNarrowCode), code.Scalar<int32_t>(OpCodeSlot::kCode));
    if (op != static_cast<int>(OpCode::CUSTOM)) node.builtin_payload = table.String(NodeSlot::kCustomOptions);

    const int first = table.Scalar<uint8_t>(NodeSlot::kOptionsType);
    const int second = table.Scalar<uint8_t>(NodeSlot::kOptions2Type);
    if (first && second) node.unwritable = "two tables of options";
    if (!first && !second) return;
    std::string layout;
    for (const OptionLayout& known : kOptionLayouts) {
      if (known.table == (second ? 256 + second : first)) layout = known.fields;
    }
    std::replace(layout.begin(), layout.end(), 'v', '4');
    const char* unknown = nullptr;
    Visit(table.Child((second ? NodeSlot::kOptions2Type : NodeSlot::kOptionsType) + 1), layout, unknown);
    if (unknown) node.unwritable = "options that this library does not know";
  }

  const std::string_view file_;
  FlatFile flat_;
  const Table root_;
  int64_t end_ = 0;
};

}  // namespace

Status ReadExtras(std::span<const std::byte> file, Extras& extras) { return Surveyor(file).Read(extras); }

}  // namespace tailor
