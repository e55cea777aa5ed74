#include "tensorflow_lite/steps/convolution_bytes.h"

namespace tailor {

std::unique_ptr<LinearStep> SumConvolution(const Linear& linear) {
  return ByteConvolution(
      linear, [](kernels::Isa isa) -> const kernels::ByteProduct& { return kernels::Get<kernels::SumProduct>(isa); });
}

}  // namespace tailor
