#include "tensorflow_lite/kernels/elementwise/complex.h"

#include "tensorflow_lite/kernels/elementwise/sweep.h"
#include "tensorflow_lite/kernels/vector_math.h"

namespace tailor::kernels::TAILOR_ISA {
namespace {

// Very large and very small numbers are scaled by a power of two, so that their squares stay normal.
TAILOR_MAP_KERNEL(Magnitude) {
  Sweep(count, out, [&](size_t i) TAILOR_LAMBDA {
    Floats real, imaginary;
    hn::LoadInterleaved2(kFloat, static_cast<const float*>(a) + 2 * i, real, imaginary);
    const Floats size = hn::Max(hn::Abs(real), hn::Abs(imaginary));
    const auto choose = [&](float if_large, float if_small) TAILOR_LAMBDA {
      return hn::IfThenElse(hn::Gt(size, Splat(0x1p50f)), Splat(if_large),
                            hn::IfThenElse(hn::Lt(size, Splat(0x1p-50f)), Splat(if_small), Splat(1)));
    };
    const Floats scale = choose(0x1p-90f, 0x1p90f), x = hn::Mul(real, scale), y = hn::Mul(imaginary, scale);
    return hn::Mul(hn::Sqrt(hn::MulAdd(x, x, hn::Mul(y, y))), choose(0x1p90f, 0x1p-90f));
  });
}

}  // namespace

TAILOR_DEFINE_KERNELS(ComplexKernels) = {Magnitude};

}  // namespace tailor::kernels::TAILOR_ISA
