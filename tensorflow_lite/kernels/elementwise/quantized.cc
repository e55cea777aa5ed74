#include "tensorflow_lite/kernels/elementwise/quantized.h"

#include "tensorflow_lite/kernels/elementwise/sweep.h"

namespace tailor::kernels::TAILOR_ISA {
namespace {

using Bytes = Vec<uint8_t>;
constexpr hn::ScalableTag<uint8_t> kByte;
constexpr hn::Rebind<uint8_t, decltype(kFloat)> kByteForFloat;
constexpr hn::Rebind<int16_t, decltype(kFloat)> kShortForFloat;

// Flipping this bit turns a signed byte into an unsigned one that is 128 larger, so one kernel serves both.
HWY_INLINE uint8_t SignBit(const Encoding& encoding) { return encoding.is_signed ? 128 : 0; }

// Takes bytes out of 32-bit lanes with shifts, which unlike widening shuffles are quick on every processor.
struct ByteReader {
  HWY_INLINE explicit ByteReader(const Encoding& encoding)
      : sign(hn::Set(kByte, SignBit(encoding))),
        origin(hn::Set(kFloat, 0x1p23f + static_cast<float>(encoding.zero_point + SignBit(encoding)))) {}

  HWY_INLINE Ints Load(const void* bytes, size_t index) const {
    return hn::BitCast(kInt, hn::Xor(LoadAt<uint8_t>(bytes, index), sign));
  }

  // The lowest byte of each lane, less the zero point. It becomes the low bits of the float 2^23.
  HWY_INLINE Floats Lowest(Ints words) const {
    const Ints bits = hn::OrAnd(hn::BitCast(kInt, hn::Set(kFloat, 0x1p23f)), words, hn::Set(kInt, 255));
    return hn::Sub(hn::BitCast(kFloat, bits), origin);
  }

  Bytes sign;
  Floats origin;
};

// A quantizer whose results are in [0, 255], once `offset` is added.
HWY_INLINE Quantizer MakeQuantizer(const MapParams& params, int offset) {
  return Quantizer(params.out.zero_point + offset, static_cast<int>(params.clamp.min) + offset,
                   static_cast<int>(params.clamp.max) + offset);
}

template <Floats (*function)(Floats a, Floats b, Floats p, Floats q)>
TAILOR_MAP_KERNEL(Binary) {
  const ByteReader left(params.a), right(params.b);
  const Quantizer quantize = MakeQuantizer(params, SignBit(params.out));
  const Bytes sign = hn::Set(kByte, SignBit(params.out));
  const Floats p = hn::Set(kFloat, params.p), q = hn::Set(kFloat, params.q);
  Sweep(count, out, [&](size_t i) TAILOR_LAMBDA {
    const Ints x = left.Load(a, i), y = right.Load(b, i);
    const auto quarter = [&]<int kShift>() TAILOR_LAMBDA {
      const Floats steps =
          function(left.Lowest(hn::ShiftRight<kShift>(x)), right.Lowest(hn::ShiftRight<kShift>(y)), p, q);
      return hn::ShiftLeft<kShift>(quantize(steps));
    };
    const Ints low = hn::Or(quarter.template operator()<0>(), quarter.template operator()<8>());
    const Ints words = hn::Or3(low, quarter.template operator()<16>(), quarter.template operator()<24>());
    return hn::Xor(hn::BitCast(kByte, words), sign);
  });
}

HWY_INLINE Floats Add(Floats a, Floats b, Floats p, Floats q) { return hn::Add(hn::Mul(a, p), hn::Mul(b, q)); }
HWY_INLINE Floats Multiply(Floats a, Floats b, Floats p, Floats) { return hn::Mul(hn::Mul(a, b), p); }
HWY_INLINE Floats Prelu(Floats a, Floats b, Floats p, Floats q) {
  return hn::IfThenElse(hn::Lt(a, hn::Zero(kFloat)), hn::Mul(hn::Mul(a, b), q), hn::Mul(a, p));
}

template <bool kLargest>
TAILOR_MAP_KERNEL(Extreme) {
  const Bytes sign = hn::Set(kByte, SignBit(params.a));
  Sweep(count, out, [&](size_t i) TAILOR_LAMBDA {
    const Bytes x = hn::Xor(LoadAt<uint8_t>(a, i), sign), y = hn::Xor(LoadAt<uint8_t>(b, i), sign);
    return hn::Xor(kLargest ? hn::Max(x, y) : hn::Min(x, y), sign);
  });
}

#if HWY_TARGET <= HWY_AVX3

// Permutes of 16-bit lanes reach half of the table at once. Each finds the pair of entries that holds the wanted one.
TAILOR_MAP_KERNEL(LookUp) {
  using Pairs = Vec<uint16_t>;
  constexpr hn::ScalableTag<uint16_t> kPair;
  Pairs table[4];
  for (int k = 0; k < 4; ++k) table[k] = LoadAt<uint16_t>(params.table, 32 * k);
  const auto entry = [&](Pairs index) TAILOR_LAMBDA {
    const auto pair = hn::IndicesFromVec(kPair, hn::And(hn::ShiftRight<1>(index), hn::Set(kPair, 63)));
    const Pairs both = hn::IfThenElse(hn::TestBit(index, hn::Set(kPair, 128)),
                                      hn::TwoTablesLookupLanes(kPair, table[2], table[3], pair),
                                      hn::TwoTablesLookupLanes(kPair, table[0], table[1], pair));
    return hn::IfThenElse(hn::TestBit(index, hn::Set(kPair, 1)), hn::ShiftRight<8>(both), both);
  };
  Sweep(count, out, [&](size_t i) TAILOR_LAMBDA {
    const Pairs indices = hn::BitCast(kPair, LoadAt<uint8_t>(a, i));
    const Pairs odd = hn::ShiftLeft<8>(entry(hn::ShiftRight<8>(indices)));
    return hn::BitCast(kByte, hn::OrAnd(odd, entry(indices), hn::Set(kPair, 255)));
  });
}

#elif HWY_TARGET == HWY_AVX2 || HWY_ARCH_ARM_A64

// A byte shuffle reaches 16 entries, and each higher bit of the index then chooses between two results.
template <int kEntries>
HWY_INLINE Bytes LookUpAmong(const uint8_t* table, Bytes index) {
  if constexpr (kEntries == 16) {
    return hn::TableLookupBytes(hn::LoadDup128(kByte, table), hn::And(index, hn::Set(kByte, 15)));
  } else {
    return hn::IfThenElse(hn::TestBit(index, hn::Set(kByte, kEntries / 2)),
                          LookUpAmong<kEntries / 2>(table + kEntries / 2, index),
                          LookUpAmong<kEntries / 2>(table, index));
  }
}

TAILOR_MAP_KERNEL(LookUp) {
  const auto* table = static_cast<const uint8_t*>(params.table);
  Sweep(count, out, [&](size_t i) TAILOR_LAMBDA { return LookUpAmong<256>(table, LoadAt<uint8_t>(a, i)); });
}

#else

TAILOR_MAP_KERNEL(LookUp) {
  const auto* table = static_cast<const uint8_t*>(params.table);
  for (size_t i = 0; i < count; ++i) static_cast<uint8_t*>(out)[i] = table[static_cast<const uint8_t*>(a)[i]];
}

#endif

template <class Load>
HWY_INLINE void Dequantize(size_t count, void* out, int32_t zero_point, float scale, Load load) {
  const Ints zero = hn::Set(kInt, zero_point);
  const Floats step = hn::Set(kFloat, scale);
  Sweep<2>(count, out,
           [&](size_t i) TAILOR_LAMBDA { return hn::Mul(hn::ConvertTo(kFloat, hn::Sub(load(i), zero)), step); });
}

TAILOR_MAP_KERNEL(From8Bits) {
  const auto sign = hn::Set(kByteForFloat, SignBit(params.a));
  Dequantize(count, out, params.a.zero_point + SignBit(params.a), params.p, [&](size_t i) TAILOR_LAMBDA {
    return hn::PromoteTo(kInt, hn::Xor(hn::LoadU(kByteForFloat, static_cast<const uint8_t*>(a) + i), sign));
  });
}

TAILOR_MAP_KERNEL(From16Bits) {
  Dequantize(count, out, params.a.zero_point, params.p, [&](size_t i) TAILOR_LAMBDA {
    return hn::PromoteTo(kInt, hn::LoadU(kShortForFloat, static_cast<const int16_t*>(a) + i));
  });
}

TAILOR_MAP_KERNEL(From32Bits) {
  Dequantize(count, out, params.a.zero_point, params.p, [&](size_t i) TAILOR_LAMBDA { return LoadAt<int32_t>(a, i); });
}

template <class Narrow>
HWY_INLINE void Quantize(size_t count, const void* a, void* out, const MapParams& params, Narrow) {
  const Quantizer quantize = MakeQuantizer(params, 0);
  const Floats inverse_step = hn::Set(kFloat, params.p);
  Sweep<2>(count, out, [&](size_t i) TAILOR_LAMBDA {
    return hn::TruncateTo(Narrow(), hn::BitCast(kTag<uint32_t>, quantize(hn::Mul(LoadAt<float>(a, i), inverse_step))));
  });
}

TAILOR_MAP_KERNEL(To8Bits) { Quantize(count, a, out, params, kByteForFloat); }
TAILOR_MAP_KERNEL(To16Bits) { Quantize(count, a, out, params, hn::Rebind<uint16_t, decltype(kFloat)>()); }

}  // namespace

TAILOR_DEFINE_KERNELS(QuantizedKernels) = {
    .add = Binary<Add>,
    .multiply = Binary<Multiply>,
    .prelu = Binary<Prelu>,
    .look_up = LookUp,
    .maximum = Extreme<true>,
    .minimum = Extreme<false>,
    .from_8_bits = From8Bits,
    .from_16_bits = From16Bits,
    .from_32_bits = From32Bits,
    .to_8_bits = To8Bits,
    .to_16_bits = To16Bits,
};

}  // namespace tailor::kernels::TAILOR_ISA
