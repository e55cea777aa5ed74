#include "tensorflow_lite/kernels/elementwise/broadcast.h"

#include <cstring>

#include "tensorflow_lite/core/arithmetic.h"

namespace tailor::kernels {
namespace {

constexpr size_t kChunk = 16;

// Rows are written in order and in whole chunks, so each one overwrites what the one before spilled.
template <class Chunk>
TAILOR_INLINE void WriteRows(int64_t rows, size_t row_bytes, std::byte* target, Chunk chunk) {
  for (int64_t row = 0; row < rows; ++row, target += row_bytes) {
    if (row_bytes <= kChunk) {
      chunk(row, 0, target);
      continue;
    }
    for (size_t done = 0; done < row_bytes; done += 4 * kChunk) {
      for (size_t k = 0; k < 4 * kChunk; k += kChunk) chunk(row, done + k, target + done + k);
    }
  }
}

// Row r is source[r], repeated.
template <class T>
void FillRows(int64_t rows, size_t row_bytes, const std::byte* __restrict source, std::byte* __restrict target) {
  typedef T Vector __attribute__((vector_size(kChunk)));
  WriteRows(rows, row_bytes, target, [&](int64_t row, size_t, std::byte* at) {
    T element;
    std::memcpy(&element, source + row * sizeof(T), sizeof(T));
    const Vector repeated = Vector{} + element;
    std::memcpy(at, &repeated, kChunk);
  });
}

// Every row is the start of `source`.
void CopyRows(int64_t rows, size_t row_bytes, const std::byte* __restrict source, std::byte* __restrict target) {
  WriteRows(rows, row_bytes, target,
            [&](int64_t, size_t offset, std::byte* at) { std::memcpy(at, source + offset, kChunk); });
}

void FillWideRows(int64_t rows, size_t row_bytes, const std::byte* source, std::byte* target) {
  for (int64_t row = 0; row < rows; ++row)
    CopyRows(row_bytes / kChunk, kChunk, source + row * kChunk, target + row * row_bytes);
}

}  // namespace

Broadcast::Broadcast(const Shape& operand, const Shape& result) {
  if (operand.size() == result.size() || result.size() == 0) return;
  for (int axis = result.rank() - 1, own = operand.rank() - 1; axis >= 0; --axis, --own) {
    if (result[axis] == 1) continue;
    const bool lacks = own < 0 || operand[own] == 1;
    if (rank == 0) repeats_innermost = lacks;
    if (rank == 0 || repeats(rank - 1) != lacks) extents[rank++] = 1;
    extents[rank - 1] = SaturatingProduct(extents[rank - 1], result[axis]);
  }
}

int64_t Broadcast::period() const {
  int64_t period = 1;
  for (int axis = 0; axis < rank - repeats(rank - 1); ++axis) period *= extents[axis];
  return period;
}

int64_t Broadcast::IndexOf(int64_t index, int64_t* position) const {
  if (is_identity()) return index;
  int64_t own = 0, stride = 1;
  for (int axis = 0; index; ++axis) {
    const int64_t coordinate = index % extents[axis];
    index /= extents[axis];
    if (position) position[axis] = coordinate;
    if (repeats(axis)) continue;
    own += coordinate * stride;
    stride *= extents[axis];
  }
  return own;
}

const std::byte* Expand(const Broadcast& broadcast, size_t element_size, const std::byte* source, int64_t first,
                        int64_t count, std::byte* target) {
  static constexpr decltype(&CopyRows) kFillBySize[] = {FillRows<uint8_t>, FillRows<uint16_t>, FillRows<uint32_t>,
                                                        FillRows<uint64_t>, FillWideRows};
  const auto write = broadcast.repeats_innermost ? kFillBySize[__builtin_ctz(element_size)] : CopyRows;
  const int64_t row_length = broadcast.extents[0], plane_rows = broadcast.rank > 1 ? broadcast.extents[1] : 1;
  if (first == 0 && broadcast.rank <= 2 && count == row_length * plane_rows) {
    write(plane_rows, row_length * element_size, source, target);
    return target;
  }

  // Each turn writes part of a row, or whole rows up to the end of the second axis.
  for (int64_t done = 0; done < count;) {
    int64_t position[kMaxRank] = {};
    const int64_t offset = broadcast.IndexOf(first + done, position);
    const int64_t length = Least(row_length - position[0], count - done);
    if (length == count && !broadcast.repeats_innermost) return source + offset * element_size;
    const int64_t rows = length < row_length ? 1 : Least(plane_rows - position[1], (count - done) / row_length);
    write(rows, length * element_size, source + offset * element_size, target + done * element_size);
    done += rows * length;
  }
  return target;
}

}  // namespace tailor::kernels
