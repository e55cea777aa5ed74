// zig's linker for macOS exports libc++'s operator new and delete whatever the export list says, and the loader would
// merge them with those of the whole process. These private ones keep them out of the link.
#include <cstdlib>
#include <new>

namespace {

void* Checked(void* memory) { return memory ? memory : throw std::bad_alloc(); }

void* Aligned(size_t size, std::align_val_t alignment) {
  const size_t multiple = static_cast<size_t>(alignment);
  return Checked(std::aligned_alloc(multiple, (size / multiple + 1) * multiple));
}

}  // namespace

void* operator new(size_t size) { return Checked(std::malloc(size ? size : 1)); }
void* operator new[](size_t size) { return operator new(size); }
void* operator new(size_t size, const std::nothrow_t&) noexcept { return std::malloc(size ? size : 1); }
void* operator new[](size_t size, const std::nothrow_t&) noexcept { return std::malloc(size ? size : 1); }
void* operator new(size_t size, std::align_val_t alignment) { return Aligned(size, alignment); }
void* operator new[](size_t size, std::align_val_t alignment) { return Aligned(size, alignment); }

void operator delete(void* memory) noexcept { std::free(memory); }
void operator delete[](void* memory) noexcept { std::free(memory); }
void operator delete(void* memory, size_t) noexcept { std::free(memory); }
void operator delete[](void* memory, size_t) noexcept { std::free(memory); }
void operator delete(void* memory, std::align_val_t) noexcept { std::free(memory); }
void operator delete[](void* memory, std::align_val_t) noexcept { std::free(memory); }
void operator delete(void* memory, size_t, std::align_val_t) noexcept { std::free(memory); }
void operator delete[](void* memory, size_t, std::align_val_t) noexcept { std::free(memory); }
