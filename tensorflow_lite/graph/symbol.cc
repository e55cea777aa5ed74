#include "tensorflow_lite/graph/symbol.h"

#include <algorithm>

#include "tensorflow_lite/core/arithmetic.h"
#include "tensorflow_lite/graph/function.h"

namespace tailor::graph {

Trial Symbol::trial(int index) const {
  return trials.empty() ? Trial{true, tensor.shape, tensor.constant} : trials[varies() ? index : 0];
}

bool Symbol::has_rank() const {
  return trials.empty() || std::any_of(trials.begin(), trials.end(), [](const Trial& trial) { return trial.known; });
}

void Symbol::TryFreeDimensions() {
  const Shape &shape = tensor.shape, &signature = tensor.signature;
  trials.clear();
  for (int size : kTrialSizes) {
    Trial& trial = trials.emplace_back(Trial{true, shape});
    for (int axis = 0; axis < shape.rank(); ++axis) {
      if (axis >= signature.rank() || signature[axis] < 0) trial.shape.Set(axis, Most(shape[axis], 1) * size);
    }
    trial.known = !trial.shape.Defect();
  }
}

void Symbol::Conclude(std::vector<Trial> results) {
  trials = std::move(results);
  int known = 0;
  for (Trial& trial : trials) {
    if (!trial.known) continue;
    if (!known++) tensor.shape = tensor.signature = trial.shape;
    // A rank that depends on a size, as after SQUEEZE, is the nominal one.
    if (trial.shape.rank() != tensor.shape.rank()) {
      trial.known = false;
      --known;
    }
    for (int axis = 0; trial.known && axis < trial.shape.rank(); ++axis) {
      if (trial.shape[axis] != tensor.shape[axis]) tensor.signature.Set(axis, -1);
    }
  }
  for (int axis = 0; varies() && known == 1 && axis < tensor.shape.rank(); ++axis) tensor.signature.Set(axis, -1);
  extras.has_rank = known;
  if (!varies() && known && !trials[0].value) trials.clear();
}

void Symbol::CopyShape(const Symbol& other) {
  tensor.shape = other.tensor.shape;
  tensor.signature = other.tensor.signature;
  extras.has_rank = other.has_rank();
  trials = other.trials;
  for (Trial& trial : trials) trial.value = nullptr;
}

std::string Symbol::Describe() const {
  std::string text = Name(tensor.type);
  if (!has_rank()) return text + "[...]";
  text += '[';
  for (int axis = 0; axis < tensor.signature.rank(); ++axis) {
    text += axis ? ", " : "";
    text += tensor.signature[axis] < 0 ? "?" : Format("%d", tensor.signature[axis]);
  }
  return text + ']';
}

bool Operator::UsesResources() const {
  using enum OpCode;
  for (OpCode op : {VAR_HANDLE, READ_VARIABLE, ASSIGN_VARIABLE, CALL_ONCE, HASHTABLE, HASHTABLE_FIND, HASHTABLE_IMPORT,
                    HASHTABLE_SIZE}) {
    if (node.op == op) return true;
  }
  return std::any_of(callees.begin(), callees.end(), [](const FunctionRef& callee) { return callee->uses_resources; });
}

// Left to the members' destructors, a long chain of operations would overflow the stack.
Operation::~Operation() {
  Operations doomed;
  const auto release = [&](Operation& operation) {
    for (const Ref& input : operation.inputs) {
      if (input && input->producer) doomed.push_back(ProducerOf(input));
    }
    doomed.insert(doomed.end(), operation.after.begin(), operation.after.end());
    operation.inputs.clear();
    operation.after.clear();
  };
  release(*this);
  while (!doomed.empty()) {
    const auto last = std::move(doomed.back());
    doomed.pop_back();
    if (last.use_count() == 1) release(const_cast<Operation&>(*last));
  }
}

Refs OutputsOf(const std::shared_ptr<const Operation>& operation) {
  Refs outputs;
  for (const Symbol& output : operation->outputs) outputs.emplace_back(operation, &output);
  return outputs;
}

std::shared_ptr<const Operation> ProducerOf(const Ref& symbol) { return {symbol, symbol->producer}; }

bool SameQuantization(const Quantization& a, const Quantization& b) {
  return a.scales == b.scales && a.zero_points == b.zero_points && (a.scales.size() < 2 || a.dimension == b.dimension);
}

bool SameShapes(const Symbol& a, const Symbol& b) {
  if (&a == &b) return true;
  const bool may_hold_a_shape =
      a.tensor.type == DataType::kInt32 || a.tensor.type == DataType::kInt64 || a.tensor.shape.size() == 1;
  for (int index = 0; index < kNumTrials; ++index) {
    const Trial first = a.trial(index), second = b.trial(index);
    if (first.known != second.known || !(first.shape == second.shape)) return false;
    if (may_hold_a_shape && first.value != second.value) return false;
  }
  return a.varies() == b.varies() && a.tensor.signature == b.tensor.signature;
}

std::shared_ptr<Symbol> MakeValue(DataType type, const Shape& shape, Buffer content) {
  auto value = std::make_shared<Symbol>();
  value->tensor.type = type;
  value->tensor.shape = value->tensor.signature = shape;
  value->tensor.constant = Constant::Own(std::move(content));
  value->is_eager = value->extras.has_rank = true;
  return value;
}

Status MakeValue(DataType type, const Shape& shape, const void* data, size_t size, std::shared_ptr<Symbol>& value) {
  Buffer content;
  TAILOR_TRY(content.Allocate(size));
  if (size) std::memcpy(content.data(), data, size);
  value = MakeValue(type, shape, std::move(content));
  return {};
}

std::shared_ptr<Symbol> PlaceholderLike(const Symbol& like) {
  auto placeholder = std::make_shared<Symbol>();
  placeholder->is_placeholder = true;
  placeholder->tensor.type = like.tensor.type;
  placeholder->tensor.quantization = like.tensor.quantization;
  placeholder->CopyShape(like);
  if (!placeholder->varies() && placeholder->has_rank()) placeholder->trials.clear();
  return placeholder;
}

Status MakePlaceholder(DataType type, const Shape* signature, std::shared_ptr<Symbol>& placeholder) {
  placeholder = std::make_shared<Symbol>();
  placeholder->is_placeholder = true;
  Tensor& tensor = placeholder->tensor;
  tensor.type = type;
  if (!signature) {
    placeholder->Conclude({Trial()});
    return {};
  }
  tensor.shape = tensor.signature = *signature;
  for (int axis = 0; axis < signature->rank(); ++axis) {
    if (tensor.shape[axis] == -1) tensor.shape.Set(axis, 1);
  }
  TAILOR_REFUSE_UNLESS(!tensor.shape.Defect(), "the shape has %s", tensor.shape.Defect());
  placeholder->extras.has_rank = true;
  if (!(tensor.shape == tensor.signature)) placeholder->TryFreeDimensions();
  return {};
}

bool ReadIntegers(const Symbol& symbol, std::vector<int64_t>& integers) {
  const Trial trial = symbol.trial(0);
  const DataType type = symbol.tensor.type;
  if (symbol.varies() || !trial.value || !symbol.is_plain()) return false;
  if (type != DataType::kInt32 && type != DataType::kInt64) return false;
  const auto read = [&]<class T>(const T* elements) { integers.assign(elements, elements + trial.shape.size()); };
  const auto visit = [&](const std::byte* data) {
    type == DataType::kInt32 ? read(reinterpret_cast<const int32_t*>(data))
                             : read(reinterpret_cast<const int64_t*>(data));
  };
  return trial.value->Visit(visit).ok();
}

}  // namespace tailor::graph
