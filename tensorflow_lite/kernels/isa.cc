#include "tensorflow_lite/kernels/isa.h"

#include <cstdint>

#if defined(__x86_64__)
#include <cpuid.h>
#elif defined(__APPLE__)
#include <sys/sysctl.h>
#elif defined(__linux__)
#include <sys/auxv.h>
#endif

namespace tailor::kernels {
namespace {

// One member for each instruction set's name.
struct Support {
  bool baseline = true;
  bool avx2 = false, avxvnni = false, avx512 = false, avx512vnni = false;
  bool neon = false, dotprod = false, i8mm = false;
};

[[maybe_unused]] constexpr bool HasAll(uint64_t word, uint64_t bits) { return (word & bits) == bits; }

Support Detect() {
  Support has;
#if defined(__x86_64__)
  unsigned eax, ebx, ecx, edx;
  constexpr uint32_t kVectorBasics = bit_SSSE3 | bit_SSE4_1 | bit_SSE4_2 | bit_FMA | bit_OSXSAVE | bit_AVX | bit_F16C;
  if (!__get_cpuid(1, &eax, &ebx, &ecx, &edx) || !HasAll(ecx, kVectorBasics)) return has;
  uint32_t saved_registers;  // those that the operating system preserves
  asm("xgetbv" : "=a"(saved_registers), "=d"(edx) : "c"(0));
  if (!__get_cpuid_count(7, 0, &eax, &ebx, &ecx, &edx)) return has;
  has.avx2 = HasAll(saved_registers, 0x06) && HasAll(ebx, bit_AVX2 | bit_BMI | bit_BMI2);
  has.avx512 = has.avx2 && HasAll(saved_registers, 0xE6) &&
               HasAll(ebx, bit_AVX512F | bit_AVX512DQ | bit_AVX512CD | bit_AVX512BW | bit_AVX512VL);
  has.avx512vnni = has.avx512 && HasAll(ecx, bit_AVX512VNNI);
  has.avxvnni = has.avx2 && eax >= 1 && __get_cpuid_count(7, 1, &eax, &ebx, &ecx, &edx) && HasAll(eax, bit_AVXVNNI);
#elif defined(__aarch64__) && defined(__APPLE__)
  const auto has_feature = [](const char* name) {
    int value = 0;
    size_t size = sizeof value;
    return sysctlbyname(name, &value, &size, nullptr, 0) == 0 && value;
  };
  has.neon = has.dotprod = true;
  has.i8mm = has_feature("hw.optional.arm.FEAT_I8MM");
#elif defined(__aarch64__)
  constexpr uint64_t kDotProduct = 1 << 20, kInt8MatrixMultiply = 1 << 13;
  has.neon = true;
  has.dotprod = HasAll(getauxval(AT_HWCAP), kDotProduct);
  has.i8mm = has.dotprod && HasAll(getauxval(AT_HWCAP2), kInt8MatrixMultiply);
#elif defined(__arm__)
  constexpr uint64_t kNeon = 1 << 12, kFusedMultiplyAdd = 1 << 16;
  has.neon = HasAll(getauxval(AT_HWCAP), kNeon | kFusedMultiplyAdd);
#endif
  return has;
}

}  // namespace

#define TAILOR_ISA_NAME(isa, base, unused) #isa,
#define TAILOR_ISA_MEMBER(isa, base, unused) &Support::isa,

const char* Name(Isa isa) {
  static constexpr const char* kNames[] = {TAILOR_FOR_EACH_ISA(TAILOR_ISA_NAME, _)};
  return kNames[static_cast<int>(isa)];
}

bool ProcessorHas(Isa isa) {
  static const Support support = Detect();  // once: cpuid takes microseconds in a virtual machine
  static constexpr bool Support::* kMembers[] = {TAILOR_FOR_EACH_ISA(TAILOR_ISA_MEMBER, _)};
  return support.*kMembers[static_cast<int>(isa)];
}

}  // namespace tailor::kernels
