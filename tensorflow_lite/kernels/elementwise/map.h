// The form that every elementwise kernel has.
#pragma once

#include <cstddef>
#include <cstdint>

#include "tensorflow_lite/core/window.h"

namespace tailor::kernels {

// How a quantized operand is stored.
struct Encoding {
  int32_t zero_point = 0;
  bool is_signed = true;
};

// Each kernel says which of these it reads.
struct MapParams {
  float p = 0, q = 0;
  Clamp clamp;
  Encoding a, b, out;
  const void* table = nullptr;
};

// out[i] = f(a[i], b[i], c[i]) for i < count, which is at least 1. Operands that f lacks are ignored. `out` may be an
// operand whose elements have the same size. Up to a vector is read past the end; nothing is written there.
using MapKernel = void (*)(size_t count, const void* a, const void* b, const void* c, void* out,
                           const MapParams& params);

#define TAILOR_MAP_KERNEL(Name)                                                   \
  void Name(size_t count, const void* a, const void* b, const void* c, void* out, \
            const ::tailor::kernels::MapParams& params)

// Makes a kernel of a function on single elements, for types too rare to compile for each instruction set.
template <auto function>
struct PlainKernel;

template <class Result, class A, Result (*function)(A, const MapParams&)>
struct PlainKernel<function> {
  static TAILOR_MAP_KERNEL(Run) {
    const MapParams local = params;
    for (size_t i = 0; i < count; ++i) static_cast<Result*>(out)[i] = function(static_cast<const A*>(a)[i], local);
  }
};

template <class Result, class A, Result (*function)(A)>
struct PlainKernel<function> {
  static TAILOR_MAP_KERNEL(Run) {
    for (size_t i = 0; i < count; ++i) static_cast<Result*>(out)[i] = function(static_cast<const A*>(a)[i]);
  }
};

template <class Result, class A, Result (*function)(A, A)>
struct PlainKernel<function> {
  static TAILOR_MAP_KERNEL(Run) {
    for (size_t i = 0; i < count; ++i) {
      static_cast<Result*>(out)[i] = function(static_cast<const A*>(a)[i], static_cast<const A*>(b)[i]);
    }
  }
};

template <auto function>
inline constexpr MapKernel kPlain = PlainKernel<function>::Run;

}  // namespace tailor::kernels
