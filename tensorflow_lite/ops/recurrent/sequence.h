// A batch of sequences, and the step that goes through their time.
#pragma once

#include "tensorflow_lite/ops/recurrent/operands.h"

namespace tailor::ops {

// One direction of a recurrent op. Its input and output have one row for each time and sequence.
struct Sequence {
  // From an input of [batch, width] for one time step, or of rank 3.
  Status Read(Value* input, int rank, bool time_major);
  // The input's shape with rows of another width.
  Shape WithWidth(int64_t width) const;
  size_t Row(int time, int sequence) const {
    return time_major ? size_t{1} * time * batch + sequence : size_t{1} * sequence * times + time;
  }

  Value* input = nullptr;
  Value* second_input = nullptr;  // multiplied by weights of its own; or null
  int batch = 0, times = 0;
  bool time_major = false, backward = false;

  Value* state = nullptr;  // [batch, width], which each time step leaves in the output
  int width = 0;
  Value* output = nullptr;
  int output_offset = 0;  // within a row
};

// Makes the outputs of one or two directions, side by side if merged.
void MakeOutputs(Lowering& op, Sequence& forward, Sequence* backward, bool merge);

// Reads the input of both directions. A second input goes to both if it has weights, and else replaces the backward
// one.
Status ReadBothDirections(const Lowering& op, bool time_major, int second_position, bool second_has_weights,
                          Sequence& forward, Sequence& backward);

// Runs, for each time, the steps that are emitted between its construction and Close.
class TimeLoop final : public Step {
 public:
  TimeLoop(Lowering& op, const char* kind, const Sequence& sequence);
  static void Close(Lowering& op, std::unique_ptr<TimeLoop> loop);

  Status Prepare(Program& program) override;
  Status Run(Environment& environment) override;

  // The row of the input that a sequence has reached.
  size_t Row(int sequence) const { return sequence_.Row(time_, sequence); }

 private:
  const Sequence sequence_;
  const size_t first_step_;
  std::vector<std::unique_ptr<Step>> body_;
  int time_ = 0;
};

}  // namespace tailor::ops
