#include "tensorflow_lite/kernels/reduce/plain.h"

#include "tensorflow_lite/core/arithmetic.h"

namespace tailor::kernels {
namespace {

template <class T, T (*combine)(T, T), int64_t kIdentity>
struct Plain {
  static void Columns(const void* source, size_t length, size_t stride, size_t width, void* target, float) {
    const T* in = static_cast<const T*>(source);
    T* out = static_cast<T*>(target);
    for (size_t c = 0; c < width; ++c) out[c] = static_cast<T>(kIdentity);
    for (size_t i = 0; i < length; ++i, in += stride) {
      for (size_t c = 0; c < width; ++c) out[c] = combine(out[c], in[c]);
    }
  }

  static void Rows(const void* source, size_t rows, size_t length, void* target, float) {
    const T* in = static_cast<const T*>(source);
    for (size_t row = 0; row < rows; ++row, in += length) {
      T combined = static_cast<T>(kIdentity);
      for (size_t i = 0; i < length; ++i) combined = combine(combined, in[i]);
      static_cast<T*>(target)[row] = combined;
    }
  }

  static constexpr Reduction kReduction = {Rows, Columns};
};

uint64_t Add(uint64_t a, uint64_t b) { return a + b; }

template <class T>
T Multiply(T a, T b) {
  return a * b;
}

}  // namespace

constinit const Reduction kInt64Sum = Plain<uint64_t, Add, 0>::kReduction;
constinit const Reduction kInt64Product = Plain<uint64_t, Multiply, 1>::kReduction;
constinit const Reduction kInt64Largest = Plain<int64_t, Most, INT64_MIN>::kReduction;
constinit const Reduction kInt64Smallest = Plain<int64_t, Least, INT64_MAX>::kReduction;
constinit const Reduction kFloatProduct = Plain<float, Multiply, 1>::kReduction;

}  // namespace tailor::kernels
