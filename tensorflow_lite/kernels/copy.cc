// Short rows are a few fixed-size moves, the last overlapping the others, and long ones are the C library's. Neither
// gains from being compiled for each instruction set.
#include "tensorflow_lite/kernels/copy.h"

#include <cstring>

#include "tensorflow_lite/core/arithmetic.h"

namespace tailor::kernels {
namespace {

#if defined(__clang__)
#define TAILOR_PLAIN_LOOP _Pragma("clang loop unroll(disable) vectorize(disable)")
#else
#define TAILOR_PLAIN_LOOP
#endif

constexpr int64_t kLongRow = 256;

template <class Row>
TAILOR_INLINE void ForEachRow(const std::byte* source, std::byte* target, const CopyAxis rows, Row row) {
  TAILOR_PLAIN_LOOP
  for (int64_t i = 0; i < rows.count; ++i) row(source + i * rows.from, target + i * rows.to);
}

template <int kBytes>
void CopyExactly(const std::byte* source, std::byte* target, const CopyAxis& outer, const CopyAxis&) {
  ForEachRow(source, target, outer, [](const std::byte* from, std::byte* to) { std::memcpy(to, from, kBytes); });
}

// For rows of kBytes to 2 * kBytes.
template <int kBytes>
void CopyBothEnds(const std::byte* source, std::byte* target, const CopyAxis& outer, const CopyAxis& inner) {
  ForEachRow(source, target, outer, [tail = inner.count - kBytes](const std::byte* from, std::byte* to) {
    std::memcpy(to, from, kBytes);
    std::memcpy(to + tail, from + tail, kBytes);
  });
}

void CopyLong(const std::byte* source, std::byte* target, const CopyAxis& outer, const CopyAxis& inner) {
  ForEachRow(source, target, outer,
             [bytes = inner.count](const std::byte* from, std::byte* to) { std::memcpy(to, from, bytes); });
}

template <class T>
void Fill(const std::byte* source, std::byte* target, const CopyAxis& outer, const CopyAxis& inner) {
  ForEachRow(source, target, outer, [bytes = inner.count * inner.to](const std::byte* from, std::byte* to) {
    T element;
    std::memcpy(&element, from, sizeof(T));
    const uint64_t word = element * (UINT64_MAX / static_cast<T>(-1));
    const uint64_t pattern[2] = {word, word};
    if (bytes >= kLongRow && word == (word & 0xff) * (UINT64_MAX / 0xff)) {
      std::memset(to, static_cast<uint8_t>(word), bytes);
    } else if (bytes >= 16) {
      TAILOR_PLAIN_LOOP
      for (int64_t at = 0; at < bytes - 16; at += 16) std::memcpy(to + at, pattern, 16);
      std::memcpy(to + bytes - 16, pattern, 16);
    } else if (bytes >= 8) {
      std::memcpy(to, pattern, 8);
      std::memcpy(to + bytes - 8, pattern, 8);
    } else if (bytes >= 4) {
      std::memcpy(to, pattern, 4);
      std::memcpy(to + bytes - 4, pattern, 4);
    } else {
      to[0] = to[bytes / 2] = to[bytes - 1] = from[0];
      if (sizeof(T) == 2) to[1] = from[1];
    }
  });
}

}  // namespace

CopyKernel RowCopier(int64_t bytes) {
  if (bytes == 1) return CopyExactly<1>;
  if (bytes == 2) return CopyExactly<2>;
  if (bytes == 3) return CopyBothEnds<2>;
  if (bytes == 4) return CopyExactly<4>;
  if (bytes <= 8) return CopyBothEnds<4>;
  if (bytes <= 16) return CopyBothEnds<8>;
  if (bytes <= 32) return CopyBothEnds<16>;
  if (bytes <= 64) return CopyBothEnds<32>;
  if (bytes <= 128) return CopyBothEnds<64>;
  return CopyLong;
}

CopyKernel RowFiller(int64_t element_size) {
  if (element_size == 1) return Fill<uint8_t>;
  if (element_size == 2) return Fill<uint16_t>;
  if (element_size == 4) return Fill<uint32_t>;
  return element_size == 8 ? Fill<uint64_t> : nullptr;
}

}  // namespace tailor::kernels
