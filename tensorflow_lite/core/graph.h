// A model as its file describes it: plain data, with every index already checked.
#pragma once

#include <cstring>
#include <memory>
#include <string>
#include <type_traits>
#include <vector>

#include "tensorflow_lite/core/constant.h"
#include "tensorflow_lite/core/data_type.h"
#include "tensorflow_lite/core/schema.h"
#include "tensorflow_lite/core/shape.h"

namespace tailor {

inline constexpr int kNoTensor = -1;

// real = scale * (stored - zero point). The two lists have one length: 0, 1, or that of `dimension`.
struct Quantization {
  std::vector<float> scales;
  std::vector<int32_t> zero_points;
  int dimension = 0;

  // Blockwise: the scales and zero points are other tensors of the subgraph, with one entry for each block.
  int block_size = 0;
  int block_scales = kNoTensor;
  int block_zero_points = kNoTensor;
};

// As stored, and not checked for consistency.
struct Sparsity {
  struct Dimension {
    bool compressed = false;
    int32_t dense_size = 0;
    std::vector<int32_t> segments, indices;
  };
  std::vector<int32_t> traversal_order, block_map;
  std::vector<Dimension> dimensions;
};

struct Tensor {
  std::string name;
  DataType type = DataType::kFloat32;
  Shape shape;
  Shape signature;  // the shape, with -1 for free dimensions
  Quantization quantization;
  std::shared_ptr<Constant> constant;  // at least as large as the shape needs, unless sparse
  std::shared_ptr<const Sparsity> sparsity;
  bool is_variable = false;
};

struct Node {
  OpCode op = OpCode::ADD;
  int version = 1;
  std::string custom_name, custom_options;
  std::vector<int> inputs;  // kNoTensor marks an optional input that is absent
  std::vector<int> outputs, intermediates;
  int options_table = 0;
  std::vector<OptionValue> options;

  std::string name() const;

  // Null when the file leaves the option at its default.
  const OptionValue* FindOption(int table, int slot) const;

  template <class T>
  T option(Field<T> field) const {
    const OptionValue* value = FindOption(field.table, field.slot);
    if constexpr (std::is_integral_v<T>) {
      return static_cast<T>(value ? value->integer : field.default_value);
    } else if constexpr (std::is_same_v<T, float>) {
      return value ? value->real : field.default_value;
    } else {
      T elements(value ? value->bytes.size() / sizeof(typename T::value_type) : 0, 0);
      if (!elements.empty()) std::memcpy(elements.data(), value->bytes.data(), value->bytes.size());
      return elements;
    }
  }
};

// Nodes are in running order, and each tensor has at most one producer.
struct Subgraph {
  std::string name;
  std::vector<Tensor> tensors;
  std::vector<Node> nodes;
  std::vector<int> inputs, outputs;
};

struct Signature {
  struct Binding {
    std::string name;
    int tensor;
  };
  std::string key;
  int subgraph = 0;
  std::vector<Binding> inputs, outputs;
};

struct Metadata {
  std::string name;
  std::shared_ptr<Constant> content;  // null when empty
};

struct Graph {
  std::string description;
  std::vector<Subgraph> subgraphs;
  std::vector<Signature> signatures;
  std::vector<Metadata> metadata;
};

// "CONV_2D", or "builtin op 300" for a code that is newer than this library.
std::string Name(OpCode op);

// The bytes that a dense tensor takes; saturates at INT64_MAX.
int64_t BytesOf(DataType type, const Shape& shape);

}  // namespace tailor
