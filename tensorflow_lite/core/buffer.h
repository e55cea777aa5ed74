// Owned memory for tensors and weights.
#pragma once

#include <cstddef>
#include <cstdint>
#include <utility>

#include "tensorflow_lite/core/status.h"

namespace tailor {

inline constexpr size_t kAlignment = 64;

// Kernels may read, but never write, this far past the end of any tensor.
inline constexpr size_t kReadSlack = 128;

// The machine's memory in bytes. Nothing larger is ever asked of the allocator.
int64_t MemoryLimit();

class Buffer {
 public:
  Buffer() = default;
  Buffer(Buffer&& other) noexcept { *this = std::move(other); }
  Buffer& operator=(Buffer&& other) noexcept;
  ~Buffer();

  // Replaces the content with `size` bytes, aligned and followed by kReadSlack. A failure changes nothing.
  Status Allocate(int64_t size);
  Status AllocateZeroed(int64_t size);

  // Allocates only to grow; the content is then lost.
  Status Reserve(int64_t size) { return data_ && size <= static_cast<int64_t>(size_) ? Status() : Allocate(size); }

  std::byte* data() const { return data_; }
  size_t size() const { return size_; }
  template <class T>
  T* as() const {
    return reinterpret_cast<T*>(data_);
  }

  // Hands the whole pages in a range back to the system. They stay addressable, with undefined content.
  void Discard(size_t offset, size_t size) const;

 private:
  void* allocation_ = nullptr;
  size_t mapped_size_ = 0;  // zero when the allocation came from malloc
  std::byte* data_ = nullptr;
  size_t size_ = 0;
};

}  // namespace tailor
