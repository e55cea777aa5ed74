#include "tensorflow_lite/ops/recurrent/sequence.h"

#include <algorithm>
#include <cstring>

namespace tailor::ops {

Status Sequence::Read(Value* value, int rank, bool is_time_major) {
  TAILOR_TRY(ExpectRank(*value, rank, "the input"));
  input = value;
  time_major = rank == 3 && is_time_major;
  batch = value->shape[time_major];
  times = rank == 3 ? value->shape[!time_major] : 1;
  return {};
}

Shape Sequence::WithWidth(int64_t new_width) const {
  Shape shape = input->shape;
  shape.Set(shape.rank() - 1, new_width);
  return shape;
}

void MakeOutputs(Lowering& op, Sequence& forward, Sequence* backward, bool merge) {
  const DataType type = forward.input->type;
  forward.output = op.Output(0, forward.WithWidth(int64_t{forward.width} + (merge ? backward->width : 0)), type);
  if (!backward) return;
  backward->output = merge ? forward.output : op.Output(1, forward.WithWidth(backward->width), type);
  backward->output_offset = merge ? forward.width : 0;
}

Status ReadBothDirections(const Lowering& op, bool time_major, int second_position, bool second_has_weights,
                          Sequence& forward, Sequence& backward) {
  TAILOR_TRY(forward.Read(op.input(0), 3, time_major));
  Value* second = OptionalInput(op, second_position);
  if (second) {
    TAILOR_TRY(ExpectType(*second, forward.input->type, "the auxiliary input"));
    TAILOR_REQUIRE(second->rank() == 3 && second->shape == forward.WithWidth(second->shape[2]),
                   "the auxiliary input %s has other sequences than the input", second->Describe().c_str());
    if (second_has_weights) forward.second_input = second;
  }
  backward = forward;
  backward.backward = true;
  if (second && !second_has_weights) backward.input = second;
  return {};
}

TimeLoop::TimeLoop(Lowering& op, const char* kind, const Sequence& sequence)
    : Step(kind, {sequence.state}, {sequence.output}), sequence_(sequence), first_step_(op.program.steps.size()) {
  has_effects = true;
}

void TimeLoop::Close(Lowering& op, std::unique_ptr<TimeLoop> loop) {
  auto& steps = op.program.steps;
  Values& written = loop->outputs;
  for (size_t i = loop->first_step_; i < steps.size(); ++i) {
    for (Value* input : steps[i]->inputs) {
      if (std::find(written.begin(), written.end(), input) == written.end()) loop->inputs.push_back(input);
    }
    for (Value* output : steps[i]->outputs) written.push_back(output);
    loop->body_.push_back(std::move(steps[i]));
  }
  steps.resize(loop->first_step_);
  op.Emit(std::move(loop));
}

Status TimeLoop::Prepare(Program& program) {
  for (const auto& step : body_) {
    const size_t declared = step->outputs.size();
    TAILOR_TRY(program.Prepare(*step));
    outputs.insert(outputs.end(), step->outputs.begin() + declared, step->outputs.end());  // its temporaries
    multiplies += step->multiplies * sequence_.times;
  }
  return {};
}

Status TimeLoop::Run(Environment& environment) {
  const size_t element = SizeOf(sequence_.output->type), bytes = sequence_.width * element;
  const size_t stride = sequence_.output->shape.back() * element;
  std::byte* const output = sequence_.output->data + sequence_.output_offset * element;
  for (int done = 0; done < sequence_.times; ++done) {
    time_ = sequence_.backward ? sequence_.times - 1 - done : done;
    for (const auto& step : body_) TAILOR_TRY(step->Run(environment));
    for (int i = 0; i < sequence_.batch; ++i)
      std::memcpy(output + Row(i) * stride, sequence_.state->data + i * bytes, bytes);
  }
  return {};
}

}  // namespace tailor::ops
