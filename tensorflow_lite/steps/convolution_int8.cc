#include "tensorflow_lite/steps/convolution_bytes.h"

namespace tailor {

std::unique_ptr<LinearStep> Int8Convolution(const Linear& linear) {
  return ByteConvolution(
      linear, [](kernels::Isa isa) -> const kernels::ByteProduct& { return kernels::Get<kernels::Int8Product>(isa); });
}

}  // namespace tailor
