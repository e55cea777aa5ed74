// Geometry and limits that convolutions, pools and their kernels share.
#pragma once

namespace tailor {

// One axis of a sliding window. Output position i reads input positions i * stride - padding + tap * dilation;
// those outside the input are padding, on either side.
struct WindowAxis {
  int size = 1;
  int stride = 1;
  int dilation = 1;
  int padding = 0;
};

struct Window {
  WindowAxis y, x;
};

// Bounds on a result, in the units in which it is stored: quantized steps for a quantized tensor.
struct Clamp {
  float min = -__builtin_inff();
  float max = __builtin_inff();
};

}  // namespace tailor
