#include "tensorflow_lite/model/archive.h"

#include <cstdint>
#include <cstring>

namespace tailor {
namespace {

// The records' sizes without their names and comments, and the places of their fields.
// clang-format off
struct End { enum { kDirectorySize = 12, kDirectoryOffset = 16, kSize = 22 }; };
struct Entry { enum { kNameSize = 28, kExtraSize = 30, kCommentSize = 32, kOffset = 42, kSize = 46 }; };
// clang-format on
constexpr size_t kZip64LocatorSize = 20;

template <class T>
T Read(const std::string& bytes, size_t position) {
  T value;
  std::memcpy(&value, &bytes[position], sizeof value);
  return value;
}

bool Shift(std::string& bytes, size_t position, int64_t distance) {
  const uint32_t offset = Read<uint32_t>(bytes, position);
  const int64_t moved = offset + distance;
  const auto stored = static_cast<uint32_t>(moved);
  std::memcpy(&bytes[position], &stored, sizeof stored);
  return offset != UINT32_MAX && moved >= 0 && moved < UINT32_MAX;
}

}  // namespace

Status MoveArchive(std::string& appended, size_t position) {
  if (appended.size() < End::kSize) return {};
  const size_t end = appended.rfind("PK\5\6", appended.size() - End::kSize);
  if (end == appended.npos || appended.size() - end > End::kSize + UINT16_MAX) return {};
  TAILOR_REQUIRE(end < kZip64LocatorSize || appended.compare(end - kZip64LocatorSize, 4, "PK\6\7"),
                 "the appended files are in a Zip64 archive, which cannot be moved");
  const size_t directory_size = Read<uint32_t>(appended, end + End::kDirectorySize);
  bool whole = directory_size <= end;
  size_t entry = end - directory_size;
  const int64_t distance =
      static_cast<int64_t>(position + entry) - Read<uint32_t>(appended, end + End::kDirectoryOffset);
  while (whole && entry < end) {
    whole = end - entry >= Entry::kSize && !appended.compare(entry, 4, "PK\1\2") &&
            Shift(appended, entry + Entry::kOffset, distance);
    if (!whole) break;
    entry += Entry::kSize + Read<uint16_t>(appended, entry + Entry::kNameSize) +
             Read<uint16_t>(appended, entry + Entry::kExtraSize) +
             Read<uint16_t>(appended, entry + Entry::kCommentSize);
  }
  TAILOR_REQUIRE(whole && Shift(appended, end + End::kDirectoryOffset, distance),
                 "the zip archive of appended files is damaged, or would end past 4 GiB");
  return {};
}

}  // namespace tailor
