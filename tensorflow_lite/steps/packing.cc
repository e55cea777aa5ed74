#include "tensorflow_lite/steps/packing.h"

#include <cstring>

namespace tailor {
namespace {

typedef uint32_t Quad __attribute__((vector_size(16), aligned(1), may_alias));  // `using` would drop the alignment

uint8_t FlippedBits(const Packing& packing) {
  return packing.nibbles ? 0x88 : packing.type == DataType::kUInt8 ? 0x80 : 0;
}

// Where a panel's weights lie, in elements.
struct Panel {
  const Packing& packing;
  int64_t first_column, width, padded_width;

  int64_t Raw(int64_t column, int64_t tap, int64_t depth) const {
    const int64_t position = tap * packing.run + depth;
    column += first_column;
    return packing.columns_last ? position * packing.columns + column : column * packing.taps * packing.run + position;
  }
  int64_t Packed(int64_t column, int64_t tap, int64_t group) const {
    return ((first_column * packing.taps * packing.run_groups()) + (tap * packing.run_groups() + group) * padded_width +
            column) *
           packing.group;
  }
};

template <class Visit>
void ForEachPanel(const Packing& packing, const Visit& visit) {
  const int64_t full_width = packing.panel_vectors * packing.lanes;
  for (int64_t column = 0; column < packing.columns; column += full_width) {
    const int64_t width = Least(full_width, packing.columns - column);
    visit(Panel{packing, column, width, RoundUp(width, packing.lanes)});
  }
}

// Calls move(raw, packed) with both positions of every weight in columns from `first_column` and groups from
// `first_group`.
template <class Move>
void ForEachWeight(const Panel& panel, int64_t tap, int64_t first_column, int64_t end_column, int64_t first_group,
                   const Move& move) {
  const Packing& packing = panel.packing;
  const int64_t column_step = panel.Raw(1, 0, 0) - panel.Raw(0, 0, 0), group_size = packing.group;
  for (int64_t group = first_group; group < packing.run_groups(); ++group) {
    for (int64_t member = 0; member < Least(group_size, packing.run - group * group_size); ++member) {
      const int64_t raw = panel.Raw(0, tap, group * group_size + member), packed = panel.Packed(0, tap, group) + member;
      for (int64_t column = first_column; column < end_column; ++column)
        move(raw + column * column_step, packed + column * group_size);
    }
  }
}

// Four columns of `count` 16-byte pieces each, transposed in units of 8, 4 or 2 bytes.
template <int kUnit>
void TransposeColumns(const std::byte* raw, int64_t raw_stride, int64_t count, uint32_t flip, std::byte* packed,
                      int64_t packed_stride) {
  for (; count > 0; --count, raw += sizeof(Quad)) {
    const auto load = [&](int column) { return *reinterpret_cast<const Quad*>(raw + column * raw_stride) ^ flip; };
    const Quad a = load(0), b = load(1), c = load(2), d = load(3);
    Quad ab[2], cd[2];
    if constexpr (kUnit == 8) {
      auto *first = reinterpret_cast<Quad*>(packed), *second = reinterpret_cast<Quad*>(packed + packed_stride);
      first[0] = __builtin_shufflevector(a, b, 0, 1, 4, 5), first[1] = __builtin_shufflevector(c, d, 0, 1, 4, 5);
      second[0] = __builtin_shufflevector(a, b, 2, 3, 6, 7), second[1] = __builtin_shufflevector(c, d, 2, 3, 6, 7);
      packed += 2 * packed_stride;
    } else if constexpr (kUnit == 4) {
      ab[0] = __builtin_shufflevector(a, b, 0, 4, 1, 5), ab[1] = __builtin_shufflevector(a, b, 2, 6, 3, 7);
      cd[0] = __builtin_shufflevector(c, d, 0, 4, 1, 5), cd[1] = __builtin_shufflevector(c, d, 2, 6, 3, 7);
      for (int half = 0; half < 2; ++half, packed += 2 * packed_stride) {
        *reinterpret_cast<Quad*>(packed) = __builtin_shufflevector(ab[half], cd[half], 0, 1, 4, 5);
        *reinterpret_cast<Quad*>(packed + packed_stride) = __builtin_shufflevector(ab[half], cd[half], 2, 3, 6, 7);
      }
    } else {
      ab[0] = (a & 0xFFFF) | b << 16, ab[1] = a >> 16 | (b & 0xFFFF0000);
      cd[0] = (c & 0xFFFF) | d << 16, cd[1] = c >> 16 | (d & 0xFFFF0000);
      for (int unit = 0; unit < 8; ++unit, packed += packed_stride) {
        const uint32_t pair[] = {ab[unit % 2][unit / 2], cd[unit % 2][unit / 2]};
        std::memcpy(packed, pair, sizeof pair);
      }
    }
  }
}

// The common case in bulk. Returns how many groups of the first width / 4 * 4 columns it did.
int64_t PackInBulk(const Panel& panel, int64_t tap, const std::byte* raw, std::byte* packed) {
  const Packing& packing = panel.packing;
  const int64_t size = SizeOf(packing.type), unit = size * packing.group;
  const uint32_t flip = FlippedBits(packing) * 0x01010101u;
  const int64_t pieces = packing.run * size / sizeof(Quad);
  // A stretch of depth at a time, so that what is being written stays in the first-level cache.
  constexpr int64_t kStretch = 16;
  for (int64_t piece = 0; piece < pieces; piece += kStretch) {
    for (int64_t column = 0; column + 4 <= panel.width; column += 4) {
      (unit == 8   ? TransposeColumns<8>
       : unit == 4 ? TransposeColumns<4>
                   : TransposeColumns<2>)(raw + panel.Raw(column, tap, 0) * size + piece * sizeof(Quad),
                                          packing.taps * packing.run * size, Least(kStretch, pieces - piece), flip,
                                          packed + panel.Packed(column, tap, piece * sizeof(Quad) / unit) * size,
                                          panel.padded_width * unit);
    }
  }
  return pieces * sizeof(Quad) / unit;
}

// Copies single weights, in either direction.
void MoveWeights(const Panel& panel, int64_t tap, int64_t first_column, int64_t end_column, int64_t first_group,
                 bool unpack, const std::byte* from, std::byte* to) {
  const DataType type = panel.packing.type;
  const std::byte flip{FlippedBits(panel.packing)};
  if (first_column == end_column) return;
  ForEachWeight(panel, tap, first_column, end_column, first_group, [=](int64_t raw, int64_t packed) {
    const int64_t source = unpack ? packed : raw, target = unpack ? raw : packed;
    if (type == DataType::kFloat32) {
      std::memcpy(to + 4 * target, from + 4 * source, 4);
    } else {
      to[target] = from[source] ^ flip;
    }
  });
}

void PackPanel(const Panel& panel, const std::byte* raw, std::byte* packed) {
  const Packing& packing = panel.packing;
  const int64_t size = SizeOf(packing.type);
  if (panel.width < panel.padded_width || packing.run % packing.group) {
    std::memset(packed + panel.Packed(0, 0, 0) * size, 0, panel.padded_width * packing.column_bytes());
  }
  for (int64_t tap = 0; tap < packing.taps; ++tap) {
    if (packing.columns_last && packing.group == 1) {
      for (int64_t depth = 0; depth < packing.run; ++depth) {
        std::memcpy(packed + panel.Packed(0, tap, depth) * size, raw + panel.Raw(0, tap, depth) * size,
                    panel.width * size);
      }
      continue;
    }
    const int64_t bulk_columns = packing.columns_last ? 0 : panel.width / 4 * 4;
    if (bulk_columns) MoveWeights(panel, tap, 0, bulk_columns, PackInBulk(panel, tap, raw, packed), false, raw, packed);
    MoveWeights(panel, tap, bulk_columns, panel.width, 0, false, raw, packed);
  }
}

int64_t RawMatrixBytes(const Packing& packing) {
  return packing.columns * packing.taps * packing.run * SizeOf(packing.type);
}

void Unpack(const Packing& packing, const std::byte* packed, std::byte* weights) {
  for (int64_t matrix = 0; matrix < packing.matrices; ++matrix) {
    ForEachPanel(packing, [&](const Panel& panel) {
      for (int64_t tap = 0; tap < packing.taps; ++tap) {
        MoveWeights(panel, tap, 0, panel.width, 0, true, packed + matrix * packing.matrix_bytes(),
                    weights + matrix * RawMatrixBytes(packing));
      }
    });
  }
}

}  // namespace

void Packing::Fit(const kernels::ProductLayout& layout) {
  lanes = layout.lanes;
  group = layout.group;
  // As few panels as possible, of even width.
  const int64_t vectors = Most(1, DivideUp(columns, lanes));
  panel_vectors = static_cast<int>(DivideUp(vectors, DivideUp(vectors, layout.max_vectors)));
  // Bytes are narrowed four vectors at a time, so full panels are cheaper, unless they leave a single vector over.
  if (group > 1 && vectors > layout.max_vectors && vectors % layout.max_vectors != 1)
    panel_vectors = layout.max_vectors;
}

void Packing::Pack(const std::byte* weights, std::byte* packed, int64_t first, int64_t end) const {
  for (int64_t matrix = first; matrix < end; ++matrix) {
    ForEachPanel(*this, [&](const Panel& panel) {
      PackPanel(panel, weights + matrix * RawMatrixBytes(*this), packed + matrix * matrix_bytes());
    });
  }
}

Status Packing::PackConstant(Constant& weights, std::shared_ptr<const Buffer>& packed) const {
  Constant::Convert unpack;
  if (static_cast<int64_t>(weights.size()) == matrices * RawMatrixBytes(*this)) {
    unpack = [packing = *this](const std::byte* from, std::byte* to) { Unpack(packing, from, to); };
  }
  return weights.Pack(
      {FormTag("prod"), matrices, columns, taps, run, columns_last, static_cast<int>(type), lanes, group, panel_vectors,
       nibbles},
      SaturatingProduct(matrices, matrix_bytes()),
      [this](const std::byte* from, std::byte* to) { Pack(from, to, 0, matrices); }, std::move(unpack), packed);
}

}  // namespace tailor
