// Nearest-neighbour resizing of images of [batch, height, width, channels], in any type.
#pragma once

#include <cstddef>
#include <cstdint>

namespace tailor::kernels {

struct NearestArgs {
  const std::byte* input;
  std::byte* output;
  const int32_t* rows;  // the input position for each output position
  const int32_t* columns;
  int input_height, input_width, output_height, output_width;
  size_t pixel_bytes;
};

// Computes output rows [begin, end), counted through the batch.
void ResizeNearest(const NearestArgs& args, int64_t begin, int64_t end);

}  // namespace tailor::kernels
