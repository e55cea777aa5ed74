// Softmax along rows or columns. The output may be the input.
#pragma once

#include <cstddef>
#include <cstdint>

#include "tensorflow_lite/core/arithmetic.h"
#include "tensorflow_lite/core/window.h"
#include "tensorflow_lite/kernels/isa.h"

namespace tailor::kernels {

struct SoftmaxParams {
  float beta;  // for bytes, times the input's scale
  // For bytes.
  bool is_signed;
  float output_scale;
  int32_t zero_point;
  Clamp range;
};

struct Softmax {
  static constexpr int64_t kWidestVector = 16;
  static int64_t ScratchBytes(int64_t length) { return 4 * Most(RoundUp(length, kWidestVector), 4096); }

  // `scratch` has ScratchBytes(length).
  void (*rows)(const void* in, size_t rows, size_t length, void* out, const SoftmaxParams& params, float* scratch);
  // Over in[c], in[c + stride] and so on, for each c below `width`. `scratch` has ScratchBytes(length * kWidestVector).
  void (*columns)(const void* in, size_t length, size_t stride, size_t width, void* out, const SoftmaxParams& params,
                  float* scratch);
};

// A table for each, so that the linker drops the others.
#define TAILOR_SOFTMAX_KERNELS(Name) \
  struct Name : Softmax {};          \
  TAILOR_DECLARE_KERNELS(Name)

TAILOR_SOFTMAX_KERNELS(FloatSoftmax);
TAILOR_SOFTMAX_KERNELS(FloatLogSoftmax);
// To bytes or to int16, as the range says. It gives the same results on every instruction set.
TAILOR_SOFTMAX_KERNELS(ByteSoftmax);

}  // namespace tailor::kernels
