#include "tensorflow_lite/kernels/reduce/softmax_passes.h"
#include "tensorflow_lite/kernels/vector_math.h"

namespace tailor::kernels::TAILOR_ISA {
namespace {

template <bool kLog>
struct FloatPolicy {
  using In = float;
  static constexpr size_t kSummedLanes = kLanes, output_size = sizeof(float);

  // A beta of zero would make NaN of the minus infinity that pads a row.
  HWY_INLINE explicit FloatPolicy(const SoftmaxParams& params)
      : sign(Splat(params.beta < 0 ? -0.0f : 0.0f)), beta(AtLeast(hn::Abs(Splat(params.beta)), Splat(__FLT_MIN__))) {}

  HWY_INLINE Floats Load(const float* in) const { return hn::Xor(hn::LoadU(kFloat, in), sign); }
  HWY_INLINE Floats Exponentiate(float* kept, Floats peak) const {
    const Floats exponent = hn::Mul(hn::Sub(hn::Load(kFloat, kept), peak), beta), power = ExpOfNegative(exponent);
    hn::Store(kLog ? exponent : power, kFloat, kept);
    return power;
  }
  HWY_INLINE Floats Correction(Floats sum) const { return kLog ? Log(sum) : hn::Div(Splat(1), sum); }
  HWY_INLINE void Write(const float* kept, size_t count, Floats correction, void* out) const {
    Sweep(count, out, [&](size_t i) TAILOR_LAMBDA {
      return kLog ? hn::Sub(LoadAt<float>(kept, i), correction) : hn::Mul(LoadAt<float>(kept, i), correction);
    });
  }

  Floats sign, beta;
};

// With two classes, as in a segmentation mask, each result is the logistic function of its lead over the other.
void SoftmaxOfFloatRows(const void* in, size_t rows, size_t length, void* out, const SoftmaxParams& params,
                        float* scratch) {
  if (length != 2) return SoftmaxOfRows<FloatPolicy<false>>(in, rows, length, out, params, scratch);
  const Floats beta = Splat(params.beta);
  Sweep(2 * rows, out, [&](size_t i) TAILOR_LAMBDA {
    const Floats logits = LoadAt<float>(in, i);
    return Logistic(hn::Mul(hn::Sub(logits, hn::Reverse2(kFloat, logits)), beta));
  });
}

}  // namespace

TAILOR_DEFINE_KERNELS(FloatSoftmax) = {{SoftmaxOfFloatRows, SoftmaxOfColumns<FloatPolicy<false>>}};
TAILOR_DEFINE_KERNELS(FloatLogSoftmax) = {{SoftmaxOfRows<FloatPolicy<true>>, SoftmaxOfColumns<FloatPolicy<true>>}};

}  // namespace tailor::kernels::TAILOR_ISA
