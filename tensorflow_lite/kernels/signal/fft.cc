#include "tensorflow_lite/kernels/signal/fft.h"

#include "tensorflow_lite/kernels/simd.h"

namespace tailor::kernels::TAILOR_ISA {
namespace {

struct Complex {
  Floats real, imaginary;
};

HWY_INLINE Complex Load(SplitComplex array, ptrdiff_t at) {
  return {hn::LoadU(kFloat, array.real + at), hn::LoadU(kFloat, array.imaginary + at)};
}

HWY_INLINE Complex Product(Complex a, Complex b) {
  return {hn::MulSub(a.real, b.real, hn::Mul(a.imaginary, b.imaginary)),
          hn::MulAdd(a.real, b.imaginary, hn::Mul(a.imaginary, b.real))};
}

// Pease's form: every pass combines the two halves and interleaves the results, so all of them run on whole vectors.
HWY_NOINLINE SplitComplex Transform(const FftPlan& plan, SplitComplex data, SplitComplex spare) {
  const size_t length = plan.length, half = length / 2;
  const SplitComplex twiddles = plan.twiddles;
  for (size_t run = 1; run < length; run *= 2) {
    // Each twiddle serves `run` consecutive butterflies.
    const auto repeat = hn::IndicesFromVec(kFloat, hn::And(hn::Iota(kInt, 0), hn::Set(kInt, -static_cast<int>(run))));
    TAILOR_NO_UNROLL for (size_t i = 0; i < half; i += kLanes) {
      const Complex a = Load(data, i), b = Load(data, i + half), row = Load(twiddles, i & ~(run - 1));
      const Complex turned =
          Product({hn::Sub(a.real, b.real), hn::Sub(a.imaginary, b.imaginary)},
                  {hn::TableLookupLanes(row.real, repeat), hn::TableLookupLanes(row.imaginary, repeat)});
      hn::StoreInterleaved2(hn::Add(a.real, b.real), turned.real, kFloat, spare.real + 2 * i);
      hn::StoreInterleaved2(hn::Add(a.imaginary, b.imaginary), turned.imaginary, kFloat, spare.imaginary + 2 * i);
    }
    const SplitComplex written = spare;
    spare = data;
    data = written;
  }
  const uint32_t* const reversed = plan.reversed;
  TAILOR_NO_UNROLL for (size_t k = 0; k < length; ++k) {
    spare.real[k] = data.real[reversed[k]];
    spare.imaginary[k] = data.imaginary[reversed[k]];
  }
  return spare;
}

// The even and odd samples go through one complex transform, whose symmetric and antisymmetric parts tell them apart.
void TransformReal(const FftPlan& plan, float* samples, SplitComplex packed, SplitComplex spare) {
  const ptrdiff_t length = plan.length, lanes = kLanes;
  TAILOR_NO_UNROLL for (ptrdiff_t i = 0; i < length; i += lanes) {
    Floats even, odd;
    hn::LoadInterleaved2(kFloat, samples + 2 * i, even, odd);
    hn::StoreU(even, kFloat, packed.real + i);
    hn::StoreU(odd, kFloat, packed.imaginary + i);
  }
  const SplitComplex spectrum = Transform(plan, packed, spare);
  spectrum.real[length] = spectrum.real[0];
  spectrum.imaginary[length] = spectrum.imaginary[0];
  const Floats half = hn::Set(kFloat, 0.5f);
  TAILOR_NO_UNROLL for (ptrdiff_t k = 0; k <= length; k += lanes) {
    const Complex a = Load(spectrum, k), mirror = Load(spectrum, length - k - (lanes - 1));
    const Complex b = {hn::Reverse(kFloat, mirror.real), hn::Reverse(kFloat, mirror.imaginary)};
    const Complex odd =
        Product({hn::Add(a.imaginary, b.imaginary), hn::Sub(b.real, a.real)}, Load(plan.real_twiddles, k));
    hn::StoreInterleaved2(hn::Mul(hn::Add(hn::Add(a.real, b.real), odd.real), half),
                          hn::Mul(hn::Add(hn::Sub(a.imaginary, b.imaginary), odd.imaginary), half), kFloat,
                          samples + 2 * k);
  }
}

}  // namespace

TAILOR_DEFINE_KERNELS(FftKernels) = {.complex = Transform, .real = TransformReal};

}  // namespace tailor::kernels::TAILOR_ISA
