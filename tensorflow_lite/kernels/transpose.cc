#include "tensorflow_lite/kernels/transpose.h"

#include "tensorflow_lite/kernels/simd.h"

namespace tailor::kernels::TAILOR_ISA {
namespace {

// Strides in elements. target[column * target_stride + row] = source[row * source_stride + column].
template <class T>
struct Matrix {
  const T* source;
  T* target;
  ptrdiff_t rows, columns, source_stride, target_stride;
};

// One vector of the given rows' elements: kSide from each of the rows that are kSide apart.
template <class D, class T>
HWY_INLINE hn::Vec<D> LoadBlocks(D d, const T* source, ptrdiff_t stride) {
  if constexpr (hn::MaxLanes(D()) * sizeof(T) <= 16) {
    return hn::LoadU(d, source);
  } else {
    const hn::Half<D> half;
    return hn::Combine(d, LoadBlocks(half, source + static_cast<ptrdiff_t>(hn::MaxLanes(half)) * stride, stride),
                       LoadBlocks(half, source, stride));
  }
}

// Transposes as many rows as a vector has lanes, by up to 16 bytes of columns. Each round is a perfect shuffle.
template <class D, class T>
HWY_INLINE void TransposeTile(D d, const T* source, ptrdiff_t source_stride, T* target, ptrdiff_t target_stride) {
  constexpr int kSide = HWY_MIN(hn::MaxLanes(D()), 16 / sizeof(T));
  hn::Vec<D> rows[kSide], shuffled[kSide];
  TAILOR_UNROLL
  for (int i = 0; i < kSide; ++i) rows[i] = LoadBlocks(d, source + i * source_stride, source_stride);
  TAILOR_UNROLL
  for (int round = 1; round < kSide; round *= 2) {
    TAILOR_UNROLL
    for (int i = 0; i < kSide / 2; ++i) {
      shuffled[2 * i] = hn::InterleaveLower(d, rows[i], rows[i + kSide / 2]);
      shuffled[2 * i + 1] = hn::InterleaveUpper(d, rows[i], rows[i + kSide / 2]);
    }
    TAILOR_UNROLL
    for (int i = 0; i < kSide; ++i) rows[i] = shuffled[i];
  }
  TAILOR_UNROLL
  for (int i = 0; i < kSide; ++i) hn::StoreU(rows[i], d, target + i * target_stride);
}

// Goes in bands of rows that fill a cache line of the target. The last tiles overlap the ones before.
template <class D, class T>
HWY_INLINE bool TransposeInTiles(D d, const Matrix<T> m) {
  constexpr ptrdiff_t kRows = hn::MaxLanes(D()), kColumns = HWY_MIN(kRows, 16 / sizeof(T)), kBand = 64 / sizeof(T);
  if (m.rows < kRows || m.columns < kColumns) return false;
  for (ptrdiff_t band = 0; band < m.rows; band += kBand) {
    const ptrdiff_t band_end = HWY_MIN(band + kBand, m.rows);
    TAILOR_NO_UNROLL
    for (ptrdiff_t next_column = 0; next_column < m.columns; next_column += kColumns) {
      const ptrdiff_t column = HWY_MIN(next_column, m.columns - kColumns);
      TAILOR_NO_UNROLL
      for (ptrdiff_t next_row = band; next_row < band_end; next_row += kRows) {
        const ptrdiff_t row = HWY_MIN(next_row, m.rows - kRows);
        TransposeTile(d, m.source + row * m.source_stride + column, m.source_stride,
                      m.target + column * m.target_stride + row, m.target_stride);
      }
    }
  }
  return true;
}

// Between planes and pixels of two or three channels, which are too few for a tile.
template <int kChannels, class T>
HWY_INLINE bool TransposePixels(const Matrix<T> m) {
  const hn::CappedTag<T, 32 / sizeof(T)> d;
  constexpr ptrdiff_t kPixels = hn::MaxLanes(d);
  if (m.rows == kChannels && m.target_stride == kChannels && m.columns >= kPixels) {
    TAILOR_NO_UNROLL
    for (ptrdiff_t next = 0; next < m.columns; next += kPixels) {
      const ptrdiff_t pixel = HWY_MIN(next, m.columns - kPixels);
      const T* planes = m.source + pixel;
      const auto a = hn::LoadU(d, planes), b = hn::LoadU(d, planes + m.source_stride);
      if constexpr (kChannels == 2) {
        hn::StoreInterleaved2(a, b, d, m.target + 2 * pixel);
      } else {
        hn::StoreInterleaved3(a, b, hn::LoadU(d, planes + 2 * m.source_stride), d, m.target + 3 * pixel);
      }
    }
    return true;
  }
  if (m.columns != kChannels || m.source_stride != kChannels || m.rows < kPixels) return false;
  TAILOR_NO_UNROLL
  for (ptrdiff_t next = 0; next < m.rows; next += kPixels) {
    const ptrdiff_t pixel = HWY_MIN(next, m.rows - kPixels);
    T* planes = m.target + pixel;
    hn::Vec<decltype(d)> a, b, c;
    if constexpr (kChannels == 2) {
      hn::LoadInterleaved2(d, m.source + 2 * pixel, a, b);
    } else {
      hn::LoadInterleaved3(d, m.source + 3 * pixel, a, b, c);
      hn::StoreU(c, d, planes + 2 * m.target_stride);
    }
    hn::StoreU(a, d, planes);
    hn::StoreU(b, d, planes + m.target_stride);
  }
  return true;
}

template <class T>
void Transpose(const std::byte* source, std::byte* target, const CopyAxis& outer, const CopyAxis& inner) {
  constexpr ptrdiff_t kSize = sizeof(T);
  const Matrix<T> m = {reinterpret_cast<const T*>(source),         reinterpret_cast<T*>(target),
                       static_cast<ptrdiff_t>(inner.count),        static_cast<ptrdiff_t>(outer.count),
                       static_cast<ptrdiff_t>(inner.from / kSize), static_cast<ptrdiff_t>(outer.to / kSize)};
  if constexpr (kLanes > 4 && kSize == 4) {
    if (TransposeInTiles(kTag<T>, m)) return;
  }
  if (TransposeInTiles(hn::Full128<T>(), m)) return;
  if constexpr (kSize == 1 || kSize == 4) {
    if (TransposePixels<2>(m) || TransposePixels<3>(m)) return;
  }
  if constexpr (kSize <= 2) {
    if (TransposeInTiles(hn::FixedTag<T, 4>(), m)) return;
  }
  const bool by_rows = inner.count > outer.count;
  const CopyAxis& few = by_rows ? outer : inner;
  const CopyKernel copy = RowCopier(kSize);
  for (int64_t i = 0; i < few.count; ++i) {
    copy(source + i * few.from, target + i * few.to, by_rows ? inner : outer, {kSize, 1, 1});
  }
}

}  // namespace

TAILOR_DEFINE_KERNELS(TransposeKernels) = {
    {Transpose<uint8_t>, Transpose<uint16_t>, Transpose<uint32_t>, Transpose<uint64_t>}};

}  // namespace tailor::kernels::TAILOR_ISA
