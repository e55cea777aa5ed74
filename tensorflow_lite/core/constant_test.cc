#include "tensorflow_lite/core/constant.h"

#include <cstring>

#include "doctest/doctest.h"

namespace tailor {
namespace {

constexpr size_t kSize = 256 << 10;

void Invert(const std::byte* from, std::byte* to) {
  for (size_t i = 0; i < kSize; ++i) to[i] = ~from[i];
}

}  // namespace

TEST_CASE("a form is packed once for each key") {
  Buffer bytes;
  REQUIRE(bytes.AllocateZeroed(kSize).ok());
  const auto constant = Constant::Own(std::move(bytes));
  std::shared_ptr<const Buffer> first, again, other;
  REQUIRE(constant->Pack({1}, kSize, Invert, nullptr, first).ok());
  REQUIRE(constant->Pack({1}, kSize, Invert, nullptr, again).ok());
  REQUIRE(constant->Pack({2}, kSize, Invert, nullptr, other).ok());
  CHECK(first.get() == again.get());
  CHECK(first.get() != other.get());
}

TEST_CASE("bytes that were released for their packed form come back") {
  const auto file = std::make_shared<Buffer>();
  REQUIRE(file->Allocate(kSize).ok());
  std::memset(file->data(), 0x5A, kSize);
  const auto constant = Constant::Borrow(file->data(), kSize, file, file.get());
  std::shared_ptr<const Buffer> packed;
  REQUIRE(constant->Pack({1}, kSize, Invert, Invert, packed).ok());
  std::memset(file->data(), 0, kSize);  // as the system may
  const std::byte* data;
  REQUIRE(constant->Load(data).ok());
  CHECK(static_cast<int>(data[kSize / 2]) == 0x5A);
}

TEST_CASE("a lazy constant stays in memory only once it is loaded") {
  int fills = 0;
  const auto constant = Constant::Lazy(1, [&](std::byte*) { return ++fills, Status(); });
  const std::byte* data;
  for (int i = 0; i < 2; ++i) REQUIRE(constant->Visit([](const std::byte*) {}).ok());
  CHECK(fills == 2);
  for (int i = 0; i < 2; ++i) REQUIRE(constant->Load(data).ok());
  CHECK(fills == 3);
}

}  // namespace tailor
