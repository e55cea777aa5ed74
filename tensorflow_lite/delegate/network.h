// Work for a device, as plain data. Every value is float32, and has between 1 and kMaxElements elements.
#pragma once

#include <variant>
#include <vector>

#include "tensorflow_lite/core/window.h"
#include "tensorflow_lite/delegate/function.h"
#include "tensorflow_lite/delegate/interpolation.h"
#include "tensorflow_lite/steps/copy.h"

namespace tailor::delegate {

// So that devices can index with 32 bits.
inline constexpr int64_t kMaxElements = 1 << 30;

// Inputs: an image, weights and perhaps a bias. With C input and N output channels, the weights are
// [N, height, width, C / groups], or with `columns_last` [height, width, C / groups, N].
struct Convolution {
  Window window;
  int groups;
  bool columns_last;
};

// Inputs: a stack of [rows, depth], a stack of [columns, depth] and perhaps a bias. The stacks broadcast.
struct Product {
  int rows, depth, columns;
  bool columns_last;  // the right side is [depth, columns]
  Shape left_stack, right_stack, stack;
};

// Its one or two inputs broadcast to the output's shape.
struct Map {
  Function function;
};

// pieces[i] reads input i.
struct Copy {
  std::vector<Piece> pieces;
};

struct Pool {
  Combine combine;
  Window window;
};

struct Resize {
  bool bilinear;
  Interpolation y, x;
};

struct Reduce {
  Combine combine;
  uint32_t axes;  // a bit for each
};

struct Layer {
  std::variant<Convolution, Product, Map, Copy, Pool, Resize, Reduce> work;
  std::vector<Value*> inputs;  // constants, or runs of the network's inputs or of earlier outputs
  Value* output;               // never a view
  Clamp clamp = {};            // applied last
};

// The values are those of a Program, so they say nothing of where a device keeps them.
struct Network {
  std::vector<Layer> layers;
  std::vector<Value*> inputs, outputs;  // never views
};

}  // namespace tailor::delegate
