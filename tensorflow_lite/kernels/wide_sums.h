// From sums of int16 products to int16 results. Sums outgrow 32 bits, so they are carried in doubles, which hold them
// exactly and which, unlike 64-bit integers, every vector unit can multiply.
#pragma once

#include "tensorflow_lite/kernels/product.h"

namespace tailor::kernels {

// output = clamp(nearest((sums + totals + bias) * multiplier + offset)). Arrays are padded to whole vectors.
struct Rescaling {
  const int32_t* sums;
  const double* totals;  // of earlier parts of the depth, or null
  size_t rows, columns, pitch;
  const double *bias, *multipliers, *offsets;
  Clamp clamp;
  std::byte* output;
  size_t output_stride;
};

struct WideSumKernels {
  // totals = factor * sums + earlier, where `earlier` may be null. `count` is whole vectors.
  void (*accumulate)(const int32_t* sums, size_t count, double factor, const double* earlier, double* totals);
  void (*rescale)(const Rescaling&);
};
TAILOR_DECLARE_KERNELS(WideSumKernels);

}  // namespace tailor::kernels
