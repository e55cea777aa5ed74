#include "tensorflow_lite/kernels/wide_sums.h"

#include <cstring>

#include "tensorflow_lite/kernels/simd.h"

namespace tailor::kernels::TAILOR_ISA {
namespace {

// The compiler's own vectors, since Highway has no doubles on 32-bit Arm. `using` would drop the alignment.
constexpr size_t kWidth = kLanes / 2;
typedef double Doubles __attribute__((vector_size(8 * kWidth), aligned(8), may_alias));
typedef int64_t Longs __attribute__((vector_size(8 * kWidth)));
typedef int32_t Sums __attribute__((vector_size(4 * kWidth), aligned(4), may_alias));
typedef int16_t Results __attribute__((vector_size(2 * kWidth)));

HWY_INLINE Doubles Load(const double* values) { return *reinterpret_cast<const Doubles*>(values); }
HWY_INLINE Doubles Load(const int32_t* sums) {
  return __builtin_convertvector(*reinterpret_cast<const Sums*>(sums), Doubles);
}

void Accumulate(const int32_t* sums, size_t count, double factor, const double* earlier, double* totals) {
  TAILOR_NO_UNROLL for (size_t i = 0; i < count; i += kWidth) {
    *reinterpret_cast<Doubles*>(totals + i) = Load(sums + i) * factor + (earlier ? Load(earlier + i) : Doubles{});
  }
}

void Rescale(const Rescaling& arguments) {
  const Rescaling job = arguments;
  const Doubles low = Doubles{} + double{job.clamp.min}, high = Doubles{} + double{job.clamp.max};
  for (size_t column = 0; column < job.columns; column += kWidth) {
    const Doubles bias = Load(job.bias + column), multipliers = Load(job.multipliers + column),
                  offsets = Load(job.offsets + column);
    const auto rescale = [&](size_t row) __attribute__((always_inline)) {
      Doubles value = Load(job.sums + row * job.pitch + column) + bias;
      if (job.totals) value += Load(job.totals + row * job.pitch + column);
      value = value * multipliers + offsets;
      value = value > low ? value : low;
      value = value < high ? value : high;
      // Adding 1.5 * 2^52 leaves the nearest integer in the low bits.
      return __builtin_convertvector(__builtin_bit_cast(Longs, value + 0x1.8p52), Results);
    };
    const auto store_rows = [&](size_t count) __attribute__((always_inline)) {
      TAILOR_NO_UNROLL for (size_t row = 0; row < job.rows; ++row) {
        const Results results = rescale(row);
        std::memcpy(job.output + row * job.output_stride + 2 * column, &results, 2 * count);
      }
    };
    if (job.columns - column >= kWidth) {
      store_rows(kWidth);
    } else {
      store_rows(job.columns - column);
    }
  }
}

}  // namespace

TAILOR_DEFINE_KERNELS(WideSumKernels) = {Accumulate, Rescale};

}  // namespace tailor::kernels::TAILOR_ISA
