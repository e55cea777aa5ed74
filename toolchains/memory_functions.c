// zig's compiler runtime is one object, with memory functions that go byte by byte. Linking any part of it puts them in
// place of glibc's, which are over ten times as fast. These definitions win over both, and lead to glibc's.
#include <stddef.h>

#if defined(__x86_64__)
#define VERSION "GLIBC_2.2.5"
#elif defined(__aarch64__)
#define VERSION "GLIBC_2.17"
#elif defined(__arm__)
#define VERSION "GLIBC_2.4"
#else
#define VERSION "GLIBC_2.27"
#endif

// Only a versioned name can still reach glibc.
__asm__(".symver glibc_memmove, memmove@" VERSION);
__asm__(".symver glibc_memset, memset@" VERSION);
__asm__(".symver glibc_memcmp, memcmp@" VERSION);
void* glibc_memmove(void* target, const void* source, size_t size);
void* glibc_memset(void* target, int byte, size_t size);
int glibc_memcmp(const void* a, const void* b, size_t size);

void* memcpy(void* target, const void* source, size_t size) { return glibc_memmove(target, source, size); }
void* memmove(void* target, const void* source, size_t size) { return glibc_memmove(target, source, size); }
void* memset(void* target, int byte, size_t size) { return glibc_memset(target, byte, size); }
int memcmp(const void* a, const void* b, size_t size) { return glibc_memcmp(a, b, size); }
int bcmp(const void* a, const void* b, size_t size) { return glibc_memcmp(a, b, size); }
