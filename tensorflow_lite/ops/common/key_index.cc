#include "tensorflow_lite/ops/common/key_index.h"

#include <bit>
#include <cstring>

#include "tensorflow_lite/plan/clock.h"

namespace tailor::ops {

Status KeyIndex::Reset(int64_t capacity) {
  TAILOR_REQUIRE(capacity <= INT32_MAX, "there are more than %d keys", INT32_MAX);
  const int64_t buckets = std::bit_ceil(static_cast<uint64_t>(capacity));
  TAILOR_TRY(memory_.Reserve((buckets + capacity) * sizeof(int32_t)));
  mask_ = buckets - 1;
  seed_ = Mix(Nanoseconds() ^ reinterpret_cast<uintptr_t>(heads()));
  std::memset(heads(), kAbsent, buckets * sizeof(int32_t));
  return {};
}

uint64_t KeyIndex::Hash(std::string_view key) const {
  uint64_t hash = Hash(key.size()), word;
  for (; key.size() >= sizeof word; key.remove_prefix(sizeof word)) {
    std::memcpy(&word, key.data(), sizeof word);
    hash = Mix(hash ^ word);
  }
  word = 0;
  for (uint8_t byte : key) word = word << 8 | byte;
  return Mix(hash ^ word);
}

}  // namespace tailor::ops
