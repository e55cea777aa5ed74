#include "tensorflow_lite/steps/strings.h"

#include <cstring>

namespace tailor {
namespace {

constexpr int64_t kWord = sizeof(int32_t);

int32_t ReadWord(const Value& value, int64_t index) {
  int32_t word;
  std::memcpy(&word, value.data + index * kWord, kWord);
  return word;
}

}  // namespace

Status ReadStrings(const Value& value, Strings& strings) {
  const int64_t count = value.size(), bytes = value.bytes;
  TAILOR_TRY(ReserveStrings(value.shape, strings));
  if (count == 0) return {};
  TAILOR_REQUIRE(bytes >= (count + 2) * kWord && ReadWord(value, 0) == count, "%s does not hold %lld strings",
                 value.Describe().c_str(), static_cast<long long>(count));
  for (int64_t i = 0; i < count; ++i) {
    const int32_t begin = ReadWord(value, i + 1), end = ReadWord(value, i + 2);
    TAILOR_REQUIRE(begin >= 0 && begin <= end && end <= bytes, "string %lld lies outside its tensor",
                   static_cast<long long>(i));
    strings[i] = {value.as<const char>() + begin, static_cast<size_t>(end - begin)};
  }
  return {};
}

Status WriteStrings(const Strings& strings, const Shape& shape, Value& value) {
  const int64_t header = (static_cast<int64_t>(strings.size()) + 2) * kWord;
  int64_t bytes = header;
  for (std::string_view string : strings) bytes += string.size();
  TAILOR_REQUIRE(bytes <= INT32_MAX, "a string tensor holds at most 2 GiB");
  TAILOR_TRY(value.Resize(shape, bytes));
  int32_t* words = value.as<int32_t>();
  *words++ = static_cast<int32_t>(strings.size());
  *words = static_cast<int32_t>(header);
  for (std::string_view string : strings) {
    if (!string.empty()) std::memcpy(value.data + words[0], string.data(), string.size());
    words[1] = words[0] + static_cast<int32_t>(string.size());
    ++words;
  }
  return {};
}

Status ReserveStrings(const Shape& shape, Strings& strings) {
  TAILOR_REQUIRE(shape.size() < INT32_MAX / kWord, "a string tensor holds at most 2 GiB");
  TAILOR_TRY(CheckSize(DataType::kComplex128, shape));  // as large as a view
  strings.assign(shape.size(), {});
  return {};
}

}  // namespace tailor
