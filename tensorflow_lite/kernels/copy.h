// The two innermost loops of a strided copy.
#pragma once

#include <cstddef>
#include <cstdint>

namespace tailor::kernels {

// One loop of a copy: how often it turns, and how far the source and the target move on each turn.
struct CopyAxis {
  bool operator==(const CopyAxis&) const = default;

  int64_t count, from, to;
};

// Strides are in bytes. Source and target never overlap.
using CopyKernel = void (*)(const std::byte* source, std::byte* target, const CopyAxis& outer, const CopyAxis& inner);

// For rows of `inner.count` adjacent bytes; `bytes` is that count.
CopyKernel RowCopier(int64_t bytes);

// For rows of `inner.count` adjacent copies of one element. Null unless its size is 1, 2, 4 or 8.
CopyKernel RowFiller(int64_t element_size);

// Copies in which `outer` goes through adjacent elements of the source, and `inner` through adjacent ones of the
// target.
struct TransposeKernels {
  CopyKernel by_log2_size[4];
};

}  // namespace tailor::kernels
