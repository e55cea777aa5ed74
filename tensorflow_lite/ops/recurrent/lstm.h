// Reads and checks the LSTM ops, whatever their arithmetic.
#pragma once

#include "tensorflow_lite/ops/recurrent/sequence.h"

namespace tailor::ops {

// One direction. Lists go by gate: forget, candidate, output and, unless it is coupled to the first, input.
struct Lstm : Sequence {
  bool coupled() const { return input_weights.size() == 3; }

  int cells = 0;
  Values input_weights, second_weights, biases, norms;
  Values state_weights;  // [cells, width], or [cells] for a diagonal
  Values peepholes;      // the candidate has none
  Value *projection = nullptr, *projection_bias = nullptr;
  Value* cell_state = nullptr;
  int activation = 0;
  float cell_clip = 0, projection_clip = 0;
};

// For the sequence ops, and LSTM's full kernel type. Checks every shape but only the states' types, makes the outputs,
// and returns the directions that have something to compute.
Status ReadLstm(Lowering& op, DataType cell_type, std::vector<Lstm>& directions);

// LSTM's basic kernel type: one product over the input joined with the last output. Its state is plain tensors.
struct BasicLstm {
  // Checks every shape, makes the outputs, and emits the step that fills `joined`.
  Status Open(Lowering& op, DataType cell_type);
  // Emits the step that carries the new state to the next run.
  void Close(Lowering& op) const;

  int batch, cells;
  Value *weights, *bias, *last_state;
  Value *output, *state, *joined, *gates;
};

bool IsBasicLstm(const Lowering& op);

}  // namespace tailor::ops
