#include "tensorflow_lite/core/buffer.h"

#include <cstdlib>
#include <cstring>
#include <initializer_list>

#include "tensorflow_lite/core/arithmetic.h"

#ifdef _WIN32
#include <windows.h>
#else
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>
#endif

namespace tailor {
namespace {

std::byte* AlignUp(void* pointer, size_t alignment) {
  return static_cast<std::byte*>(pointer) + (-reinterpret_cast<uintptr_t>(pointer) & (alignment - 1));
}

// Large buffers are mapped, to get huge pages: they fault in several times faster and spare the TLB.
#if defined(__linux__) && !defined(__SANITIZE_ADDRESS__)
constexpr size_t kHugePage = 2 << 20;

bool ShouldMap(size_t size) { return size >= kHugePage * 3 / 4; }

void* Map(size_t size, size_t& mapped_size, std::byte*& data) {
  const size_t huge_size = (size + kHugePage / 4) / kHugePage * kHugePage;  // no page is under three quarters used
  mapped_size = Most(size, huge_size) + kHugePage;
  void* mapping = mmap(nullptr, mapped_size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (mapping == MAP_FAILED) return nullptr;
  data = AlignUp(mapping, kHugePage);
  madvise(data, huge_size, MADV_HUGEPAGE);
  return mapping;
}

void Unmap(void* mapping, size_t size) { munmap(mapping, size); }

void DiscardPages(std::byte* begin, std::byte* end) {
  const size_t page = sysconf(_SC_PAGESIZE);
  begin = AlignUp(begin, page);
  if (end > begin) madvise(begin, (end - begin) / page * page, MADV_DONTNEED);
}
#else
bool ShouldMap(size_t) { return false; }
void* Map(size_t, size_t&, std::byte*&) { return nullptr; }
void Unmap(void*, size_t) {}
void DiscardPages(std::byte*, std::byte*) {}
#endif

// ASan cannot object to writes into the slack, since reads of it are allowed. So it is checked for a pattern instead.
#ifdef __SANITIZE_ADDRESS__
constexpr int kSlackByte = 0xff;

void CheckSlack(const std::byte* slack) {
  for (size_t i = 0; i < kReadSlack; ++i) {
    if (slack[i] != std::byte{kSlackByte}) std::abort();
  }
}
#else
constexpr int kSlackByte = 0;

void CheckSlack(const std::byte*) {}
#endif

int64_t UsableMemory() {
#ifdef _WIN32
  MEMORYSTATUSEX status = {.dwLength = sizeof status};
  GlobalMemoryStatusEx(&status);
  return status.ullTotalPhys;
#else
  uint64_t bytes = int64_t{sysconf(_SC_PHYS_PAGES)} * sysconf(_SC_PAGESIZE);
  for (const auto resource : {RLIMIT_AS, RLIMIT_DATA, RLIMIT_RSS}) {
    rlimit cap;
    if (getrlimit(resource, &cap) == 0 && cap.rlim_cur != RLIM_INFINITY && cap.rlim_cur < bytes) bytes = cap.rlim_cur;
  }
  return bytes;
#endif
}

}  // namespace

int64_t MemoryLimit() {
  static const int64_t limit = Least(UsableMemory(), PTRDIFF_MAX - (16 << 20));
  return limit;
}

Buffer& Buffer::operator=(Buffer&& other) noexcept {
  std::swap(allocation_, other.allocation_);
  std::swap(mapped_size_, other.mapped_size_);
  std::swap(data_, other.data_);
  std::swap(size_, other.size_);
  return *this;
}

Buffer::~Buffer() {
  if (mapped_size_ && allocation_) {
    Unmap(allocation_, mapped_size_);
  } else if (allocation_) {
    CheckSlack(data_ + size_);
    std::free(allocation_);
  }
}

Status Buffer::Allocate(int64_t size) {
  if (size < 0 || size > MemoryLimit()) {
    return Error(StatusCode::kOutOfMemory, "%lld bytes are more than the machine's memory (%lld bytes)",
                 static_cast<long long>(size), static_cast<long long>(MemoryLimit()));
  }
  Buffer fresh;
  fresh.size_ = size;
  if (ShouldMap(size)) {
    fresh.allocation_ = Map(size + kReadSlack, fresh.mapped_size_, fresh.data_);
  } else if ((fresh.allocation_ = std::malloc(size + kReadSlack + kAlignment))) {
    fresh.data_ = AlignUp(fresh.allocation_, kAlignment);
    std::memset(fresh.data_ + size, kSlackByte, kReadSlack);
  }
  if (!fresh.allocation_) {
    return Error(StatusCode::kOutOfMemory, "out of memory for %lld bytes", static_cast<long long>(size));
  }
  *this = std::move(fresh);
  return {};
}

Status Buffer::AllocateZeroed(int64_t size) {
  TAILOR_TRY(Allocate(size));
  if (!mapped_size_) std::memset(data_, 0, size_);
  return {};
}

void Buffer::Discard(size_t offset, size_t size) const { DiscardPages(data_ + offset, data_ + offset + size); }

}  // namespace tailor
