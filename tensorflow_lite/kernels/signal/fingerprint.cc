#include "tensorflow_lite/kernels/signal/fingerprint.h"

#include <bit>
#include <cstring>
#include <utility>

namespace tailor::kernels {
namespace {

using std::rotr;

constexpr uint64_t kPrimes[] = {0xc3a5c85c97cb3127, 0xb492b66fbe98f273, 0x9ae16a3b2f90404f};

uint64_t Word(const std::byte* data, size_t size = 8) {
  uint64_t word = 0;
  std::memcpy(&word, data, size);
  return word;
}

uint64_t Spread(uint64_t value) { return value ^ (value >> 47); }

uint64_t Mix(uint64_t a, uint64_t b, uint64_t factor) {
  return Spread((b ^ Spread((a ^ b) * factor)) * factor) * factor;
}

uint64_t UpTo64Bytes(const std::byte* data, size_t size) {
  const std::byte* end = data + size;
  const uint64_t factor = kPrimes[2] + 2 * size;
  if (size < 8) return Mix(size + (Word(data, 4) << 3), Word(end - 4, 4), factor);
  if (size <= 16) {
    const uint64_t head = Word(data) + kPrimes[2], tail = Word(end - 8);
    return Mix(rotr(tail, 37) * factor + head, (rotr(head, 25) + tail) * factor, factor);
  }
  // Folds four words into a hash, and into a cheaper summary.
  const auto fold = [factor](uint64_t a, uint64_t b, uint64_t c, uint64_t d, uint64_t salt) {
    const uint64_t summary = rotr(a + b, 43) + rotr(c, 30) + d;
    return std::pair(Mix(summary, a + rotr(b + salt, 18) + c, factor), summary);
  };
  const uint64_t head = Word(data) * kPrimes[size <= 32 ? 1 : 2];
  const auto [hash, summary] =
      fold(head, Word(data + 8), Word(end - 8) * factor, Word(end - 16) * kPrimes[2], kPrimes[2]);
  if (size <= 32) return hash;
  return fold(Word(data + 16) * factor, Word(data + 24), (summary + Word(end - 32)) * factor,
              (hash + Word(end - 24)) * factor, head)
      .first;
}

struct Lane {
  void Absorb32Bytes(const std::byte* data, uint64_t a, uint64_t b) {
    const uint64_t start = a + Word(data), sum = start + Word(data + 8) + Word(data + 16), last = Word(data + 24);
    low = sum + last;
    high = rotr(b + start + last, 21) + rotr(sum, 44) + start;
  }
  uint64_t low = 0, high = 0;
};

struct State {
  void Absorb64Bytes(const std::byte* data, uint64_t factor, uint64_t weight) {
    const uint64_t mixed = rotr(x + y + first.low + Word(data + 8), 37) * factor ^ second.high * weight;
    y = rotr(y + first.high + Word(data + 48), 42) * factor + first.low * weight + Word(data + 40);
    x = rotr(z + second.low, 33) * factor;
    z = mixed;
    first.Absorb32Bytes(data, first.high * factor, z + second.low);
    second.Absorb32Bytes(data + 32, x + second.high, y + Word(data + 16));
  }
  uint64_t x, y, z;
  Lane first, second;
};

}  // namespace

uint64_t Fingerprint64(const std::byte* data, size_t size) {
  if (size <= 64) return UpTo64Bytes(data, size);
  State state = {.x = 81 * kPrimes[2] + Word(data), .y = 81 * kPrimes[1] + 113};
  state.z = Spread(state.y * kPrimes[2] + 113) * kPrimes[2];
  for (size_t done = 0; done + 64 < size; done += 64) state.Absorb64Bytes(data + done, kPrimes[1], 1);
  const uint64_t factor = kPrimes[1] + 2 * (state.z & 0xff);
  state.second.low += (size - 1) % 64;
  state.first.low += state.second.low;
  state.second.low += state.first.low;
  state.Absorb64Bytes(data + size - 64, factor, 9);
  return Mix(Mix(state.first.low, state.second.low, factor) + Spread(state.y) * kPrimes[0] + state.z,
             Mix(state.first.high, state.second.high, factor) + state.x, factor);
}

}  // namespace tailor::kernels
