// Instruction sets, and how code reaches the kernels that were compiled for one.
//
//   // pool.h
//   struct PoolKernels { void (*max)(const PoolArgs&); };
//   TAILOR_DECLARE_KERNELS(PoolKernels);
//
//   // pool.cc, a kernel_library, inside namespace tailor::kernels::TAILOR_ISA
//   TAILOR_DEFINE_KERNELS(PoolKernels) = {.max = Max};
//
//   // a step
//   kernels::Get<kernels::PoolKernels>(environment.isa).max(args);
#pragma once

#include "tensorflow_lite/isa_list.h"

namespace tailor::kernels {

#define TAILOR_ISA_ENUMERATOR(isa, base, unused) isa,
enum class Isa { TAILOR_FOR_EACH_ISA(TAILOR_ISA_ENUMERATOR, _) kCount };

const char* Name(Isa isa);
bool ProcessorHas(Isa isa);

template <class Kernels>
const Kernels& Get(Isa isa);

#define TAILOR_DECLARE_IN_BASE(isa, base, Kernels) \
  namespace base {                                 \
  extern const Kernels k##Kernels;                 \
  }
#define TAILOR_DECLARE_IN_SET(isa, base, Kernels) TAILOR_DECLARE_IN_BASE(isa, isa, Kernels)
#define TAILOR_ADDRESS_IN_BASE(isa, base, Kernels) &base::k##Kernels,
#define TAILOR_ADDRESS_IN_SET(isa, base, Kernels) &isa::k##Kernels,
#define TAILOR_DECLARE_DISPATCH(Kernels, DECLARE, ADDRESS)                              \
  TAILOR_FOR_EACH_ISA(DECLARE, Kernels)                                                 \
  template <>                                                                           \
  inline const Kernels& Get<Kernels>(Isa isa) {                                         \
    static constexpr const Kernels* kByIsa[] = {TAILOR_FOR_EACH_ISA(ADDRESS, Kernels)}; \
    return *kByIsa[static_cast<int>(isa)];                                              \
  }                                                                                     \
  static_assert(true)

#define TAILOR_DECLARE_KERNELS(Kernels) TAILOR_DECLARE_DISPATCH(Kernels, TAILOR_DECLARE_IN_BASE, TAILOR_ADDRESS_IN_BASE)
// For a kernel_library with dot = True.
#define TAILOR_DECLARE_DOT_KERNELS(Kernels) \
  TAILOR_DECLARE_DISPATCH(Kernels, TAILOR_DECLARE_IN_SET, TAILOR_ADDRESS_IN_SET)
#define TAILOR_DEFINE_KERNELS(Kernels) extern constinit const Kernels k##Kernels

}  // namespace tailor::kernels
