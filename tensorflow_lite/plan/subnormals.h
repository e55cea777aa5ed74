#pragma once

#include <cstdint>

namespace tailor {

// While one exists, this thread's arithmetic takes subnormal numbers as zero, as LiteRT's does. Some processors are a
// hundred times slower on them, and softmax and decaying recurrent states make many.
class FlushSubnormals {
 public:
  FlushSubnormals() : saved_(Read()) {
    if (~saved_ & kFlags) Write(saved_ | kFlags);
  }
  ~FlushSubnormals() {
    if (~saved_ & kFlags) Write(saved_);
  }
  FlushSubnormals(const FlushSubnormals&) = delete;

 private:
#if defined(__x86_64__)
  static constexpr uintptr_t kFlags = 0x8040;
  static uintptr_t Read() { return __builtin_ia32_stmxcsr(); }
  static void Write(uintptr_t word) { __builtin_ia32_ldmxcsr(static_cast<unsigned>(word)); }
#else
  // Arm and RISC-V processors are as fast on subnormals as on other numbers.
  static constexpr uintptr_t kFlags = 0;
  static uintptr_t Read() { return 0; }
  static void Write(uintptr_t) {}
#endif

  const uintptr_t saved_;
};

}  // namespace tailor
