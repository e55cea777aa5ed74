#include "tensorflow_lite/model/tensor_descriptions.h"

#include "flatbuffers/flatbuffer_builder.h"
#include "tensorflow_lite/core/buffer.h"
#include "tensorflow_lite/model/table.h"

namespace tailor {
namespace {

using Offset = flatbuffers::Offset<void>;

// clang-format off
struct RootSlot { enum { kSubgraphs = 3, kCount = 8 }; };
struct SubgraphSlot { enum { kInputs = 2, kOutputs, kInputGroups = 7, kOutputGroups, kCount = 10 }; };
// clang-format on

// Offsets point forwards, so new tables in front of the old bytes can share whatever lies in them.
class Editor {
 public:
  explicit Editor(const Buffer& old) : old_(old.as<uint8_t>()) {
    builder_.PreAlign(old.size(), 16);
    builder_.PushBytes(old_, old.size());
    old_start_ = builder_.GetSize();
  }

  Status Edit(Table root, const std::vector<DescribedTensor>& inputs, const std::vector<DescribedTensor>& outputs) {
    const Table main = root.Element(RootSlot::kSubgraphs, 0);
    TAILOR_REQUIRE(main, "it describes no subgraph");
    TAILOR_REQUIRE(root.num_slots() <= RootSlot::kCount && main.num_slots() <= SubgraphSlot::kCount,
                   "it has fields that are newer than this library");
    std::vector<Offset> fields = Fields(main, SubgraphSlot::kCount);
    TAILOR_TRY(Describe(main, SubgraphSlot::kInputs, SubgraphSlot::kInputGroups, inputs, fields));
    TAILOR_TRY(Describe(main, SubgraphSlot::kOutputs, SubgraphSlot::kOutputGroups, outputs, fields));
    std::vector<Offset> subgraphs = {Write(fields)};
    for (size_t i = 1; i < root.Count(RootSlot::kSubgraphs); ++i) {
      subgraphs.push_back(Old(root.Element(RootSlot::kSubgraphs, i).begin()));
      TAILOR_REQUIRE(!subgraphs.back().IsNull(), "it is damaged");
    }
    fields = Fields(root, RootSlot::kCount);
    fields[RootSlot::kSubgraphs] = builder_.CreateVector(subgraphs).Union();
    builder_.Finish(Write(fields), "M001");
    return {};
  }

  std::string bytes() const { return {reinterpret_cast<char*>(builder_.GetBufferPointer()), builder_.GetSize()}; }

 private:
  Offset Old(const uint8_t* object) const { return object ? static_cast<uint32_t>(old_start_ - (object - old_)) : 0; }

  // Every field of the two tables is an offset.
  std::vector<Offset> Fields(Table table, int count) const {
    std::vector<Offset> fields;
    for (int slot = 0; slot < count; ++slot) fields.push_back(Old(table.Target(slot)));
    return fields;
  }

  Offset Write(const std::vector<Offset>& fields) {
    const auto start = builder_.StartTable();
    for (size_t slot = 0; slot < fields.size(); ++slot) builder_.AddOffset(Table::Offset(slot), fields[slot]);
    return builder_.EndTable(start);
  }

  Status Describe(Table main, int slot, int groups_slot, const std::vector<DescribedTensor>& tensors,
                  std::vector<Offset>& fields) {
    if (!main.Count(slot)) return {};
    std::vector<Offset> descriptions;
    size_t kept = 0;
    for (const DescribedTensor& tensor : tensors) {
      const Offset former = tensor.former_position < 0 ? 0 : Old(main.Element(slot, tensor.former_position).begin());
      kept += !former.IsNull();
      descriptions.push_back(former.IsNull() ? Write({builder_.CreateString(tensor.name).Union()}) : former);
    }
    // With none of their members left, the groups go as their members' descriptions do.
    if (!kept) fields[groups_slot] = 0;
    TAILOR_REQUIRE(!kept || kept >= main.Count(slot) || !main.Count(groups_slot),
                   "it groups tensors of which only some remain");
    fields[slot] = builder_.CreateVector(descriptions).Union();
    return {};
  }

  flatbuffers::FlatBufferBuilder builder_;
  const uint8_t* const old_;
  size_t old_start_;
};

}  // namespace

Status Redescribe(std::string& metadata, const std::vector<DescribedTensor>& inputs,
                  const std::vector<DescribedTensor>& outputs) {
  TAILOR_REQUIRE(metadata.size() >= 8 && !metadata.compare(4, 4, "M001"), "it lacks the identifier 'M001'");
  TAILOR_REQUIRE(metadata.size() < FLATBUFFERS_MAX_BUFFER_SIZE / 2, "it is larger than the limit of 1 GiB");
  Buffer old;
  TAILOR_TRY(old.Allocate(metadata.size()));
  std::memcpy(old.data(), metadata.data(), old.size());
  FlatFile file(old.data(), old.size());
  Editor editor(old);
  Status status = editor.Edit(Table::Root(file), inputs, outputs);
  TAILOR_REQUIRE(!file.damaged(), "it is damaged");
  if (status.ok()) metadata = editor.bytes();
  return status;
}

}  // namespace tailor
