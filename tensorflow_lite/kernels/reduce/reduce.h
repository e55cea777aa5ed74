// The form that every reduction has.
#pragma once

#include <cstddef>
#include <cstdint>

namespace tailor::kernels {

// The order in which elements are combined depends on the lengths alone, never on how the work is divided. Float
// results are multiplied by `scale`.
struct Reduction {
  // out[r] combines the `length` adjacent elements of row r.
  void (*rows)(const void* in, size_t rows, size_t length, void* out, float scale);
  // out[c] combines in[c], in[c + stride] and so on, `length` elements in all, for each c below `width`.
  void (*columns)(const void* in, size_t length, size_t stride, size_t width, void* out, float scale);
};

}  // namespace tailor::kernels
