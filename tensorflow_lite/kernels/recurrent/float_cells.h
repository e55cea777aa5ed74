// The float arithmetic of recurrent layers, apart from their matrix products.
#pragma once

#include <cstddef>
#include <cstdint>

#include "tensorflow_lite/kernels/isa.h"

namespace tailor::kernels {

// Numbered as the file format's ActivationFunctionType.
enum class CellActivation { kNone, kRelu, kReluN1To1, kRelu6, kTanh, kSignBit };

struct FloatLstmCell {
  size_t cells;
  // Where each gate starts, in a row of gates and in `norms` and `biases`.
  size_t forget, candidate, output, input;
  bool coupled;  // the input gate is one minus the forget gate, and is not in the row
  CellActivation activation;
  float clip;                   // bounds the cell state
  const float* peepholes;       // for the forget, output and input gates; or null
  const float *norms, *biases;  // for layer normalisation; or null
};

struct FloatCellKernels {
  // One time step of one sequence. The gates are the sum of two rows, of which the second may be overwritten.
  void (*lstm)(const FloatLstmCell& cell, const float* from_input, float* gates, float* state, float* hidden);
  // result = activation(a + b), where `b` may be null.
  void (*activate)(CellActivation activation, const float* a, const float* b, size_t count, float* result);
  void (*remember)(const float* newest, size_t rows, size_t length, float* memory);
  // The dot product of each row of `a` with the same row of `b`.
  void (*row_dots)(const float* a, const float* b, size_t rows, size_t length, float* result);
};
TAILOR_DECLARE_KERNELS(FloatCellKernels);

// real = scale * (stored - zero point)
struct RowQuantization {
  float scale;
  int32_t zero_point;
};

// Float rows around a product with int8 weights, rounded as LiteRT's recurrent ops round them.
struct DynamicRowKernels {
  RowQuantization (*quantize)(const float* row, size_t count, bool asymmetric, int8_t* result);
  // `totals` are the sums of each row of the weights. `bias` may be null.
  void (*dequantize)(const int32_t* sums, size_t count, RowQuantization row, const int32_t* totals, const float* scales,
                     const float* bias, float* result);
};
TAILOR_DECLARE_KERNELS(DynamicRowKernels);

}  // namespace tailor::kernels
