#pragma once

#include <memory>

#include "tensorflow_lite/core/graph.h"

namespace tailor {

// A tensor in a plan: dense, row-major, with a known shape. Its memory is one of
//   - a part of the arena (the default), or of another value (`base`);
//   - a constant;
//   - `storage`, for inputs, variables and values whose shape is known only when they are computed.
// Steps read `data` each time they run, since it may move between runs.
struct Value {
  Value();
  Value(DataType type, const Shape& shape, const Quantization* quantization = nullptr);
  ~Value();

  std::byte* data = nullptr;
  DataType type = DataType::kFloat32;
  Shape shape;
  size_t bytes = 0;
  const Quantization* quantization;  // never null

  Value* base = nullptr;
  size_t offset = 0;  // bytes into `base`
  std::shared_ptr<Constant> constant;
  Buffer storage;

  bool in_arena = false;    // its program decides where it lives, and may reuse the memory
  bool kept = false;        // it is read after its program ends, so it must be computed and left intact
  bool disposable = false;  // an input of a subgraph that its caller no longer needs
  int tensor = kNoTensor;
  int id = -1;  // position in its program's list of values

  template <class T>
  T* as() const {
    return reinterpret_cast<T*>(data);
  }
  int64_t size() const { return shape.size(); }
  int rank() const { return shape.rank(); }

  // For one scale over the whole tensor. Unquantized values have scale 0, as in the file format.
  bool quantized() const { return !quantization->scales.empty(); }
  float scale() const { return quantized() ? quantization->scales[0] : 0.0f; }
  int32_t zero_point() const { return quantized() ? quantization->zero_points[0] : 0; }

  // The value whose memory this one lies in, and where.
  Value* root();
  size_t root_offset() const;

  // Sets `data` for a constant. The planner does this for the inputs of every step.
  Status Load();

  // Gives the value a new shape and its own memory, with undefined content. Strings need `new_bytes`.
  Status Resize(const Shape& new_shape);
  Status Resize(const Shape& new_shape, int64_t new_bytes);

  std::string Describe() const;  // "float32[1, 3]"
};

// Refuses a shape that breaks a limit, or a tensor larger than the machine's memory.
Status CheckSize(DataType type, const Shape& shape);

}  // namespace tailor
