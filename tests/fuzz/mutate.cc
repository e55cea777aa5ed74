// The structure-aware target's mutations: hostile shapes, options, types, contents and wiring in a valid file.
#include <algorithm>

#include "tensorflow_lite/model/model.h"
#include "tensorflow_lite/runtime/registry.h"
#include "tests/fuzz/dice.h"
#include "tests/fuzz/write.h"

namespace tailor::fuzz {
namespace {

constexpr int64_t kLargestConstant = 16 << 10;
constexpr size_t kMostNodes = 24;

std::byte* BytesIn(std::string& content) { return reinterpret_cast<std::byte*>(content.data()); }

void SetContent(Tensor& tensor, std::string content) {
  auto owner = std::make_shared<std::string>(std::move(content));
  tensor.constant = Constant::Borrow(owner->data(), owner->size(), owner);
}

class Mutator {
 public:
  Mutator(Graph& graph, Dice& dice) : graph_(graph), subgraph_(dice.Among(graph.subgraphs)), dice_(dice) {}

  void Mutate() {
    if (subgraph_.tensors.empty() || subgraph_.nodes.empty()) return;
    static constexpr void (Mutator::* kMutations[])() = {
        &Mutator::ChangeLength,  &Mutator::ChangeLength, &Mutator::ChangeEqualLengths, &Mutator::ChangeEqualLengths,
        &Mutator::ChangeRank,    &Mutator::ChangeTypes,  &Mutator::ChangeQuantization, &Mutator::ChangeContent,
        &Mutator::ChangeContent, &Mutator::ChangeRole,   &Mutator::ChangeOption,       &Mutator::ChangeOption,
        &Mutator::ChangeOp,      &Mutator::ChangeWiring, &Mutator::ChangeFeeds};
    (this->*dice_.Among(kMutations))();
    for (size_t tensor = 0; tensor < subgraph_.tensors.size(); ++tensor) Mend(tensor);
  }

 private:
  int AnyIndex() { return dice_.Below(subgraph_.tensors.size()); }
  Tensor& AnyTensor() { return subgraph_.tensors[AnyIndex()]; }
  Node& AnyNode() { return dice_.Among(subgraph_.nodes); }
  int64_t AnyLength(int64_t usual) { return std::clamp<int64_t>(dice_.Integer(usual), 0, INT32_MAX); }

  void ChangeLength() {
    Shape& shape = AnyTensor().shape;
    if (!shape.rank()) return ChangeRank();
    const int axis = dice_.Below(shape.rank());
    shape.Set(axis, AnyLength(shape[axis]));
    // An empty tensor may have axes of any length.
    if (shape[axis] > 1 << 15 && dice_.OneIn(2)) shape.Set(dice_.Below(shape.rank()), 0);
  }

  // Lengths that agree pass an op's checks.
  void ChangeEqualLengths() {
    const Shape shape = AnyTensor().shape;
    if (!shape.rank()) return;
    const int64_t before = shape[dice_.Below(shape.rank())], after = dice_.OneIn(4) ? 0 : AnyLength(before);
    for (Tensor& tensor : subgraph_.tensors) {
      for (int axis = 0; axis < tensor.shape.rank(); ++axis) {
        if (tensor.shape[axis] == before) tensor.shape.Set(axis, after);
      }
    }
  }

  void ChangeRank() {
    Shape& shape = AnyTensor().shape;
    std::vector<int32_t> lengths(shape.begin(), shape.end());
    if (dice_.OneIn(6)) lengths.resize(dice_.OneIn(2) ? 0 : kMaxRank, 1 + dice_.Below(2));
    ChangeList(lengths, 1 + dice_.Below(2));
    shape = {};
    for (int32_t length : lengths) shape.Append(length);
  }

  void ChangeTypes() {
    const auto after = dice_.OneIn(2) ? AnyTensor().type : static_cast<DataType>(dice_.Below(kNumDataTypes));
    const DataType before = std::exchange(AnyTensor().type, after);
    if (dice_.OneIn(2)) return;
    for (Tensor& tensor : subgraph_.tensors) {
      if (tensor.type == before) tensor.type = after;
    }
  }

  void ChangeQuantization() {
    Tensor& tensor = AnyTensor();
    Quantization& quantization = tensor.quantization;
    if (quantization.block_size || dice_.OneIn(30)) {
      if (!quantization.block_size || dice_.OneIn(2)) quantization.block_size = std::max<int64_t>(1, AnyLength(32));
      if (quantization.block_scales < 0 || dice_.OneIn(4)) quantization.block_scales = AnyIndex();
      if (dice_.OneIn(4)) quantization.block_zero_points = AnyIndex();
    } else if (quantization.scales.empty() || dice_.OneIn(4)) {
      const size_t count = dice_.Below(3);  // Mend makes two into one for each channel
      quantization.scales.resize(count, 0.02f);
      quantization.zero_points.resize(count);
      quantization.dimension = dice_.Below(std::max(1, tensor.shape.rank()));
    } else if (dice_.OneIn(2)) {
      dice_.Among(quantization.scales) = dice_.Real();
    } else {
      dice_.Among(quantization.zero_points) = dice_.Integer(0);
    }
  }

  void ChangeContent() {
    Tensor& tensor = AnyTensor();
    if (tensor.sparsity) return ChangeSparsity(tensor);
    if (!tensor.constant) return ChangeRole();
    std::string content = Content(*tensor.constant);
    dice_.Spoil(tensor.type, BytesIn(content), content.size());
    SetContent(tensor, std::move(content));
  }

  void ChangeSparsity(Tensor& tensor) {
    auto sparsity = std::make_shared<Sparsity>(*tensor.sparsity);
    tensor.sparsity = sparsity;
    if (sparsity->dimensions.empty()) return;
    Sparsity::Dimension& dimension = dice_.Among(sparsity->dimensions);
    std::vector<int32_t>* lists[] = {&sparsity->traversal_order, &sparsity->block_map, &dimension.segments,
                                     &dimension.indices};
    if (dice_.OneIn(5)) dimension.compressed ^= true;
    if (dice_.OneIn(5)) dimension.dense_size = dice_.Integer(dimension.dense_size);
    ChangeList(*dice_.Among(lists), dice_.Integer(1));
  }

  // Between constant, input and variable; or a tensor becomes an output too.
  void ChangeRole() {
    const int index = AnyIndex();
    Tensor& tensor = subgraph_.tensors[index];
    if (tensor.constant) {
      tensor.constant = nullptr;
      tensor.is_variable = dice_.OneIn(8);
      if (!tensor.is_variable) subgraph_.inputs.push_back(index);
    } else if (std::erase(subgraph_.inputs, index) || std::exchange(tensor.is_variable, false)) {
      SetContent(tensor, "");
    } else {
      ChangeList(subgraph_.outputs, index);
    }
  }

  void ChangeOption() {
    Node& node = AnyNode();
    const DataType word = dice_.OneIn(4) ? DataType::kFloat32 : DataType::kInt32;
    dice_.Spoil(dice_.OneIn(2) ? word : DataType::kInt8, BytesIn(node.custom_options), node.custom_options.size());
    if (node.options.empty()) return;
    OptionValue& option = dice_.Among(node.options);
    option.present = true;
    option.integer =
        dice_.OneIn(2) ? dice_.Below(std::max<size_t>(4, graph_.subgraphs.size())) : dice_.Integer(option.integer);
    option.real = dice_.Real();
    if (dice_.OneIn(3)) option.bytes.resize(4 * dice_.Below(10));
    dice_.Spoil(word, BytesIn(option.bytes), option.bytes.size());
  }

  void ChangeOp() {
    const auto ops = SelectedOps().ops;
    const OpEntry& op = dice_.Among(ops);
    Node& node = AnyNode();
    node.op = static_cast<OpCode>(op.code);
    node.custom_name = op.custom_name ? op.custom_name : "";
  }

  void ChangeWiring() {
    Node& node = AnyNode();
    if (!dice_.OneIn(4)) return ChangeList(node.inputs, dice_.OneIn(4) ? kNoTensor : AnyIndex());
    if (dice_.OneIn(4)) return ChangeList(node.intermediates, dice_.OneIn(4) ? kNoTensor : AnyIndex());
    subgraph_.tensors.push_back({.type = AnyTensor().type});
    ChangeList(node.outputs, subgraph_.tensors.size() - 1);
  }

  // The description seeds the inputs, the instruction set and the options of a run.
  void ChangeFeeds() { graph_.description = std::to_string(dice_.Below(1000000)); }

  // Inserts or removes an item, or replaces one.
  void ChangeList(std::vector<int32_t>& list, int32_t item) {
    const size_t position = dice_.Below(list.size() + 1);
    const bool removes = position < list.size() && !dice_.OneIn(3);
    if (removes) list.erase(list.begin() + position);
    if (!removes || dice_.OneIn(2)) list.insert(list.begin() + position, item);
  }

  // Restores what the loader would refuse.
  void Mend(int index) {
    Tensor& tensor = subgraph_.tensors[index];
    Quantization& quantization = tensor.quantization;
    if (quantization.scales.size() > 1) {
      const int length = quantization.dimension < tensor.shape.rank() ? tensor.shape[quantization.dimension] : 1;
      quantization.scales.resize(length > 1024 ? 1 : length, 0.01f);
      quantization.zero_points.resize(quantization.scales.size());
    }
    if (!tensor.constant || tensor.sparsity || tensor.type == DataType::kString) return;
    const int64_t needed = BytesOf(tensor.type, tensor.shape), stored = tensor.constant->size();
    if (needed > kLargestConstant && needed > stored) {
      tensor.constant = nullptr;
      subgraph_.inputs.push_back(index);
    } else if (needed >= 0 && needed != stored) {
      std::string content = Content(*tensor.constant);
      content.resize(needed);
      if (needed > stored) dice_.Fill(tensor.type, BytesIn(content) + stored, needed - stored);
      SetContent(tensor, std::move(content));
    }
  }

  Graph& graph_;
  Subgraph& subgraph_;
  Dice& dice_;
};

// Feeds an output of `first` to `second`, so that rewrites and views meet every pair of ops.
void Chain(Subgraph& first, Subgraph second, Dice& dice) {
  const int base = first.tensors.size(), source = dice.Among(first.outputs), joined = second.inputs[0];
  const auto move = [&](int& tensor) { tensor = tensor == joined ? source : tensor < 0 ? tensor : tensor + base; };
  for (Tensor& tensor : second.tensors) {
    move(tensor.quantization.block_scales);
    move(tensor.quantization.block_zero_points);
    first.tensors.push_back(tensor);
  }
  for (Node& node : second.nodes) {
    for (auto* list : {&node.inputs, &node.outputs, &node.intermediates})
      std::for_each(list->begin(), list->end(), move);
    first.nodes.push_back(node);
  }
  for (int tensor : second.inputs) {
    if (tensor != joined) first.inputs.push_back(tensor + base);
  }
  if (!dice.OneIn(4)) std::erase(first.outputs, source);
  for (int tensor : second.outputs) move(first.outputs.emplace_back(tensor));
}

bool Load(const void* data, size_t size, Graph& graph) {
  std::shared_ptr<const Model> model;
  if (!Model::FromBytes(data, size, nullptr, model).ok()) return false;
  graph = model->graph();
  return true;
}

// Zero tells libFuzzer to try again.
size_t Save(const Graph& graph, uint8_t* target, size_t room) {
  const std::string file = Write(graph);
  if (file.size() > room) return 0;
  std::memcpy(target, file.data(), file.size());
  return file.size();
}

}  // namespace

extern "C" size_t LLVMFuzzerCustomMutator(uint8_t* data, size_t size, size_t room, unsigned seed) {
  Graph graph;
  if (!Load(data, size, graph)) return 0;
  Dice dice(seed);
  do Mutator(graph, dice).Mutate();
  while (dice.OneIn(3));
  return Save(graph, data, room);
}

extern "C" size_t LLVMFuzzerCustomCrossOver(const uint8_t* data, size_t size, const uint8_t* other_data,
                                            size_t other_size, uint8_t* target, size_t room, unsigned seed) {
  Graph graph, other;
  if (!Load(data, size, graph) || !Load(other_data, other_size, other)) return 0;
  Subgraph &first = graph.subgraphs[0], &second = other.subgraphs[0];
  if (first.outputs.empty() || second.inputs.empty() || first.nodes.size() + second.nodes.size() > kMostNodes) return 0;
  if (first.tensors[first.outputs[0]].type != second.tensors[second.inputs[0]].type) return 0;
  Dice dice(seed);
  Chain(first, second, dice);
  return Save(graph, target, room);
}

}  // namespace tailor::fuzz
