// Seeded choices that favour the values at which code tends to break.
#pragma once

#include <cmath>
#include <cstring>
#include <random>

#include "tensorflow_lite/core/data_type.h"

namespace tailor::fuzz {

class Dice {
 public:
  explicit Dice(uint64_t seed) : engine_(seed) {}

  size_t Below(size_t count) { return engine_() % count; }
  bool OneIn(size_t count) { return Below(count) == 0; }

  template <class Items>
  auto& Among(Items& items) {
    return items[Below(std::size(items))];
  }

  // Near `usual`, small, or at an edge of some integer type.
  int64_t Integer(int64_t usual) {
    switch (Below(6)) {
      case 0:
        return static_cast<int64_t>(static_cast<uint64_t>(usual) + Below(5) - 2);
      case 1:
      case 2:
        return static_cast<int64_t>(Below(11)) - 2;
      case 3:
        return Below(140);
      default:
        static constexpr int kBits[] = {7, 8, 15, 16, 20, 28, 29, 30, 31, 31, 31, 32, 62, 63};
        const uint64_t edge = (uint64_t{1} << Among(kBits)) - Below(3);
        return static_cast<int64_t>(OneIn(4) ? -edge : edge);
    }
  }

  float Real() {
    static constexpr float kEdges[] = {0, 1, 0.5f, 1e-45f, 1e-38f, 1e-20f, 1e-9f, 1e9f, 1e20f, 3e38f, INFINITY, NAN};
    const float magnitude = OneIn(3) ? std::ldexp(1.0f, static_cast<int>(Below(70)) - 35) : Among(kEdges);
    return OneIn(5) ? -magnitude : magnitude;
  }

  // Overwrites one element with a hostile value.
  void Spoil(DataType type, std::byte* data, size_t bytes) {
    const size_t size = std::min<size_t>(std::max<size_t>(SizeOf(type), 1), 8);
    if (bytes < size) return;
    std::byte* element = data + Below(bytes / size) * size;
    int64_t integer = 0;
    std::memcpy(&integer, element, size);
    integer = Integer(integer);
    if (type == DataType::kFloat32) integer = std::bit_cast<int32_t>(Real());
    if (type == DataType::kFloat64) integer = std::bit_cast<int64_t>(double{Real()});
    std::memcpy(element, &integer, size);
  }

  // Elements from 0 to 3, which are usable as indices and sizes, or random bytes.
  void Fill(DataType type, std::byte* data, size_t bytes) {
    const bool noise = OneIn(4);
    const size_t size = std::max<size_t>(SizeOf(type), 1), limit = 1 + Below(4), period = std::min<size_t>(bytes, 976);
    for (size_t i = 0; i < period; ++i)
      data[i] = static_cast<std::byte>(noise ? engine_() : i % size ? 0 : Below(limit));
    for (size_t i = 0; !noise && type == DataType::kFloat32 && i + 4 <= period; i += 4) {
      const float real = static_cast<int>(data[i]) * 0.75f;
      std::memcpy(data + i, &real, sizeof real);
    }
    for (size_t i = period; i < bytes; i += period) std::memcpy(data + i, data, std::min(period, bytes - i));
    while (OneIn(2)) Spoil(type, data, bytes);
  }

 private:
  std::mt19937_64 engine_;
};

}  // namespace tailor::fuzz
