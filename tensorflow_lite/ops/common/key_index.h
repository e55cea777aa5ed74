// A hash table of entry numbers, whose keys stay with the caller.
#pragma once

#include <cstdint>
#include <string_view>

#include "tensorflow_lite/core/buffer.h"

namespace tailor::ops {

// Its hash has a seed that a model file cannot know, so no file can hold keys that all collide.
class KeyIndex {
 public:
  static constexpr int32_t kAbsent = -1;

  // Empties it, and makes room for entries [0, capacity).
  Status Reset(int64_t capacity);

  uint64_t Hash(uint64_t key) const { return Mix(key ^ seed_); }
  uint64_t Hash(std::string_view key) const;

  // The entry with that hash for which matches(entry) holds, or kAbsent.
  template <class Matches>
  int32_t Find(uint64_t hash, Matches matches) const {
    int32_t entry = heads()[hash & mask_];
    while (entry != kAbsent && !matches(entry)) entry = links()[entry];
    return entry;
  }

  void Add(uint64_t hash, int32_t entry) { links()[entry] = std::exchange(heads()[hash & mask_], entry); }

 private:
  // The finalizer of SplitMix64.
  static uint64_t Mix(uint64_t bits) {
    bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9;
    bits = (bits ^ bits >> 27) * 0x94d049bb133111eb;
    return bits ^ bits >> 31;
  }

  int32_t* heads() const { return memory_.as<int32_t>(); }
  int32_t* links() const { return heads() + mask_ + 1; }

  Buffer memory_;
  uint64_t seed_ = 0, mask_ = 0;
};

}  // namespace tailor::ops
