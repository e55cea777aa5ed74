// Tensors and the operations between them. Both are immutable, and an operation keeps its inputs alive, so a graph is
// simply whatever its outputs can reach.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "tensorflow_lite/model/extras.h"

namespace tailor::graph {

struct Function;
struct Operation;
struct Symbol;
using Ref = std::shared_ptr<const Symbol>;  // null for an optional input that is absent
using Refs = std::vector<Ref>;
using FunctionRef = std::shared_ptr<const Function>;
using Operations = std::vector<std::shared_ptr<const Operation>>;

#define TAILOR_REFUSE_UNLESS(condition, ...) \
  TAILOR_REQUIRE(condition, ::tailor::StatusCode::kInvalidArgument, __VA_ARGS__)

// The core's shape rules take only whole shapes. So a free dimension is tried at each of these multiples of its nominal
// size, and a dimension that follows from it shows itself by differing between the trials.
inline constexpr int kTrialSizes[] = {1, 32, 96};
inline constexpr int kNumTrials = std::size(kTrialSizes);

struct Trial {
  bool known = false;
  Shape shape;
  std::shared_ptr<Constant> value;  // of a small tensor that shapes and constants decide
};

// A tensor: a value in eager code, and otherwise a placeholder, a constant, a variable or an operation's output.
struct Symbol {
  Tensor tensor;
  TensorExtras extras;
  Ref block_scales, block_zero_points;
  const Operation* producer = nullptr;
  bool is_eager = false;
  bool is_placeholder = false;
  uint64_t serial = 0;  // orders creation; see Context::NextSerial
  // Empty if `tensor` says it all, and one for each trial size if it depends on a free dimension.
  std::vector<Trial> trials;

  Trial trial(int index) const;
  bool varies() const { return trials.size() > 1; }
  bool has_rank() const;
  // True if `tensor.shape` holds for every input.
  bool is_static() const { return has_rank() && (!varies() || tensor.shape.rank() == 0); }
  // Sparse and blockwise constants are more than their bytes, so they cannot stand in for a placeholder.
  bool is_plain() const { return !tensor.sparsity && !tensor.quantization.block_size; }

  // Sets the trials from `tensor.shape` and `tensor.signature`.
  void TryFreeDimensions();
  // The reverse.
  void Conclude(std::vector<Trial> results);
  void CopyShape(const Symbol& other);

  std::string Describe() const;  // "float32[?, 3]"
};

struct Result {
  DataType type;
  Quantization quantization;
};

// An op with its options: everything about a node but its tensors.
struct Operator {
  Node node;
  NodeExtras extras;
  std::vector<FunctionRef> callees;  // in the order of CalleeFields
  Refs intermediates;
  std::vector<Result> results;  // if empty, they follow from the inputs
  bool stops_gradient = false;
  std::shared_ptr<const void> file;  // one object for each loaded model, whose resources its ops share

  bool UsesResources() const;
};
using OperatorRef = std::shared_ptr<const Operator>;

struct Operation {
  ~Operation();

  OperatorRef op;
  Refs inputs;
  std::vector<Symbol> outputs;  // a Ref to one shares the ownership of this operation
  Operations after;             // effects that must be kept with it, though no tensor leads to them
  std::string source;           // "train.py:12"
  uint64_t serial = 0;          // greater than that of everything it depends on
  bool is_loaded = false;
};

Refs OutputsOf(const std::shared_ptr<const Operation>& operation);
// Only for a symbol that has a producer.
std::shared_ptr<const Operation> ProducerOf(const Ref& symbol);

bool SameQuantization(const Quantization& a, const Quantization& b);
// Whether every shape rule would see no difference between the two.
bool SameShapes(const Symbol& a, const Symbol& b);

std::shared_ptr<Symbol> MakeValue(DataType type, const Shape& shape, Buffer content);
// An eager value with a copy of the bytes.
Status MakeValue(DataType type, const Shape& shape, const void* data, size_t size, std::shared_ptr<Symbol>& value);
// A placeholder with the type, the shape and the quantization of `like`.
std::shared_ptr<Symbol> PlaceholderLike(const Symbol& like);
// -1 marks a free dimension, and a null shape an unknown rank.
Status MakePlaceholder(DataType type, const Shape* signature, std::shared_ptr<Symbol>& placeholder);

// The content of an int32 or int64 tensor. False if it is not known, or not the same for every input.
bool ReadIntegers(const Symbol& symbol, std::vector<int64_t>& integers);

}  // namespace tailor::graph
