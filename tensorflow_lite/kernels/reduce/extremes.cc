#include "tensorflow_lite/kernels/reduce/extremes.h"

#include "tensorflow_lite/kernels/lanes.h"
#include "tensorflow_lite/kernels/reduce/reducer.h"

namespace tailor::kernels::TAILOR_ISA {
namespace {

// Searches for the largest of elements whose bits are flipped by `flip`, which can reverse their order or their sign.
// Rows are mostly short, so the vectors are too: fewer lanes are quicker to compare with each other.
template <class T>
HWY_INLINE void Find(const void* source, size_t rows, size_t length, int32_t* positions, T flip) {
  constexpr hn::CappedTag<T, sizeof(T) == 1 ? 16 : 8> tag;
  constexpr size_t kStep = hn::MaxLanes(tag);
  const size_t last = (length - 1) / kStep * kStep;
  const auto in_tail = hn::FirstN(tag, length - last);
  const T* row = static_cast<const T*>(source);
  const auto load = [&](size_t i) TAILOR_LAMBDA { return hn::Xor(hn::LoadU(tag, row + i), hn::Set(tag, flip)); };
  const auto larger = [](auto best, auto other) TAILOR_LAMBDA {
    return hwy::IsFloat<T>() ? hn::IfThenElse(hn::Gt(other, best), other, best) : hn::Max(best, other);
  };
  TAILOR_NO_UNROLL
  for (size_t r = 0; r < rows; ++r, row += length) {
    auto best = hn::Set(tag, hwy::NegativeInfOrLowestValue<T>());
    best = larger(best, hn::IfThenElse(in_tail, load(last), best));
    TAILOR_NO_UNROLL
    for (size_t i = 0; i < last; i += kStep) best = larger(best, load(i));
    best = hn::MaxOfLanes(tag, best);

    // Up to 64 elements at a time without a branch, which would be mispredicted on every row.
    uint64_t matches = 0;
    size_t start = 0;
    TAILOR_NO_UNROLL
    for (size_t i = 0; i <= last; i += kStep) {
      if (i - start == 64) {
        if (matches) break;
        start = i;
      }
      matches |= hn::BitsFromMask(tag, hn::Eq(load(i), best)) << (i - start);
    }
    positions[r] = matches ? static_cast<int32_t>(start + hwy::Num0BitsBelowLS1Bit_Nonzero64(matches)) : 0;
  }
}

void FindFloat(const void* in, size_t rows, size_t length, int32_t* positions, bool smallest) {
  Find(in, rows, length, positions, smallest ? -0.0f : 0.0f);
}

void FindInt32(const void* in, size_t rows, size_t length, int32_t* positions, bool smallest) {
  Find<int32_t>(in, rows, length, positions, -smallest);
}

HWY_NOINLINE void FindByte(const void* in, size_t rows, size_t length, int32_t* positions, uint8_t flip) {
  Find(in, rows, length, positions, flip);
}

template <uint8_t kSignBit>
void FindInBytes(const void* in, size_t rows, size_t length, int32_t* positions, bool smallest) {
  FindByte(in, rows, length, positions, kSignBit ^ (smallest ? 255 : 0));
}

template <class T, class Lane>
void FindInColumns(const void* source, size_t length, size_t stride, size_t width, int32_t* positions, bool smallest) {
  const Vec<Lane> flip = hn::Set(kTag<Lane>, smallest ? (hwy::IsFloat<T>() ? -0.0f : -1) : 0);
  Sweep(width, positions, [&](size_t column) TAILOR_LAMBDA {
    const T* in = static_cast<const T*>(source) + column;
    Vec<Lane> best = hn::Set(kTag<Lane>, hwy::NegativeInfOrLowestValue<Lane>());
    Ints position = hn::Zero(kInt);
    TAILOR_NO_UNROLL
    for (size_t i = 0; i < length; ++i, in += stride) {
      const Vec<Lane> x = hn::Xor(LoadWidened<Lane>(in), flip);
      const auto better = hn::Gt(x, best);
      position = hn::IfThenElse(hn::RebindMask(kInt, better), hn::Set(kInt, static_cast<int32_t>(i)), position);
      // Max has the shorter delay, but only on x86 is it sure to pass over a NaN.
      best = hwy::IsFloat<T>() && !(HWY_ARCH_X86 && HWY_TARGET <= HWY_SSE2) ? hn::IfThenElse(better, x, best)
                                                                            : hn::Max(x, best);
    }
    return position;
  });
}

}  // namespace

TAILOR_DEFINE_KERNELS(ExtremeKernels) = {
    .largest_int8 = Reducer<Largest, int8_t>::kReduction,
    .smallest_int8 = Reducer<Smallest, int8_t>::kReduction,
    .largest_uint8 = Reducer<Largest, uint8_t>::kReduction,
    .smallest_uint8 = Reducer<Smallest, uint8_t>::kReduction,
    .find_float = {FindFloat, FindInColumns<float, float>},
    .find_int32 = {FindInt32, FindInColumns<int32_t, int32_t>},
    .find_int8 = {FindInBytes<128>, FindInColumns<int8_t, int32_t>},
    .find_uint8 = {FindInBytes<0>, FindInColumns<uint8_t, int32_t>},
};

}  // namespace tailor::kernels::TAILOR_ISA
