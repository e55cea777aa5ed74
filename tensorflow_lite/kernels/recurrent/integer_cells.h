// The fixed-point arithmetic of recurrent layers, apart from their matrix products. It follows LiteRT to the bit.
#pragma once

#include <cstddef>
#include <cstdint>

#include "tensorflow_lite/kernels/fixed_point.h"
#include "tensorflow_lite/kernels/isa.h"
#include "tensorflow_lite/kernels/recurrent/layer_norm.h"

namespace tailor::kernels {

struct IntegerGate {
  FixedMultiplier from_input, from_state, from_cell;
  const int16_t* peephole;  // or null
  GateNorm norm;
};

struct IntegerLstmCell {
  size_t cells;
  IntegerGate gates[4];  // forget, candidate, output and input: their order in a row of sums
  bool coupled;          // the input gate is one minus the forget gate, and is not in the row
  int state_bits;        // the integer bits of the cell state, 0 to 6
  int32_t clip;          // bounds the cell state, unless 0
  FixedMultiplier to_hidden;
  int32_t hidden_zero_point;
};

inline int64_t IntegerLstmScratchBytes(int64_t cells) { return 5 * RoundUp(cells, 32) * sizeof(int16_t); }

struct IntegerLstmKernels {
  // One time step of one sequence, from the sums of the two products.
  void (*lstm)(const IntegerLstmCell& cell, const int32_t* from_input, const int32_t* from_state, int16_t* state,
               int8_t* hidden, int16_t* scratch);
};
TAILOR_DECLARE_KERNELS(IntegerLstmKernels);

// The kernel type that the format calls basic. Its gates are input, candidate, forget and output, with 3 integer bits;
// its state has 4, and its output none.
struct BasicLstmKernels {
  void (*lstm)(const int16_t* gates, size_t cells, const int16_t* state, int16_t* new_state, uint8_t* output);
};
TAILOR_DECLARE_KERNELS(BasicLstmKernels);

struct IntegerRowKernels {
  void (*to_int16)(const int32_t* sums, size_t count, FixedMultiplier scale, int16_t* result);
  // `bias` may be null. The result's magnitude is at most `clip`.
  void (*to_int8)(const int32_t* sums, const int32_t* bias, size_t count, FixedMultiplier scale, int32_t zero_point,
                  int32_t clip, int8_t* result);
  void (*remember)(const int16_t* newest, size_t rows, size_t length, int16_t* memory);
  // The dot product of each row of `a` with the same row of `b`. `result` has room for every product
  // and two vectors more.
  void (*row_dots)(const int16_t* a, const int16_t* b, size_t rows, size_t length, int32_t* result);
};
TAILOR_DECLARE_KERNELS(IntegerRowKernels);

}  // namespace tailor::kernels
