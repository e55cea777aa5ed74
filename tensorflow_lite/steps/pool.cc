#include "tensorflow_lite/steps/pool.h"

#include "tensorflow_lite/plan/program.h"

namespace tailor {

Status PoolStep::Prepare(Program& program) {
  const Shape& image = inputs[0]->shape;
  args.input_height = image[1];
  args.input_width = image[2];
  return program.environment.ReserveScratch(image.Product(2, 4) * 4 + kReadSlack);
}

Status PoolStep::Run(Environment& environment) {
  RunPool(function_, args, *inputs[0], *outputs[0], environment);
  return {};
}

void RunPool(kernels::PoolFunction function, kernels::PoolArgs& args, const Value& image, const Value& pooled,
             Environment& environment) {
  args.input = image.data;
  args.output = pooled.data;
  environment.pool.ParallelFor(
      pooled.shape.Product(0, 2), (image.bytes + pooled.bytes) / 40,
      [&](int64_t begin, int64_t end, int thread) { function(args, begin, end, environment.scratch(thread)); });
}

}  // namespace tailor
