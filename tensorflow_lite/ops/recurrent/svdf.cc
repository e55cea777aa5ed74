#include "tensorflow_lite/ops/recurrent/svdf.h"

namespace tailor::ops {

Status Svdf::Read(Lowering& op, DataType state_type) {
  TAILOR_TRY(op.Expect(3, 1, 2));
  input = op.input(0);
  TAILOR_TRY(ExpectRank(*input, 2, "the input"));
  TAILOR_TRY(ExpectRank(*op.input(2), 2, "the time weights"));
  batch = input->shape[0];
  filters = op.input(2)->shape[0];
  memory = op.input(2)->shape[1];
  const int rank = op.option(SVDFOptions::rank);
  TAILOR_REQUIRE(rank > 0 && filters % rank == 0, "%d filters do not make units of rank %d", filters, rank);
  units = filters / rank;
  TAILOR_TRY(ShapedInput(op, 1, {filters, input->shape[1]}, feature_weights));
  TAILOR_TRY(ShapedInput(op, 2, {filters, memory}, time_weights));
  if (OptionalInput(op, 3)) TAILOR_TRY(ShapedInput(op, 3, {units}, bias));
  TAILOR_TRY(StateInput(op, 4, state_type, Shape({batch, filters, memory}).size(), state));
  output = op.Output(0, {batch, units}, input->type);
  return op.program.TakeError();
}

}  // namespace tailor::ops
