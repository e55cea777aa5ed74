// Nothing in the C library catches, so a throw from the C++ library (out of memory, in practice) ends the process
// anyway. Ending it here keeps the unwinder and the name demangler, 150 kB, out of the link. The definitions are weak,
// so the real ones win if something else brings them in.
#include <cstdlib>

#define TAILOR_ABORTS(name, symbol)          \
  [[gnu::weak]] void name() __asm__(symbol); \
  void name() { std::abort(); }

namespace tailor::c {

TAILOR_ABORTS(AllocateException, "__cxa_allocate_exception")
TAILOR_ABORTS(FreeException, "__cxa_free_exception")
TAILOR_ABORTS(Throw, "__cxa_throw")
TAILOR_ABORTS(Rethrow, "__cxa_rethrow")
TAILOR_ABORTS(BeginCatch, "__cxa_begin_catch")
TAILOR_ABORTS(EndCatch, "__cxa_end_catch")
TAILOR_ABORTS(Personality, "__gxx_personality_v0")
TAILOR_ABORTS(CountUncaught, "__cxa_uncaught_exceptions")
TAILOR_ABORTS(AddReference, "__cxa_increment_exception_refcount")
TAILOR_ABORTS(DropReference, "__cxa_decrement_exception_refcount")
TAILOR_ABORTS(CurrentException, "__cxa_current_primary_exception")
TAILOR_ABORTS(InitException, "__cxa_init_primary_exception")
TAILOR_ABORTS(RethrowException, "__cxa_rethrow_primary_exception")
TAILOR_ABORTS(NewHandler, "_ZSt15get_new_handlerv")
TAILOR_ABORTS(Resume, "_Unwind_Resume")
TAILOR_ABORTS(Terminate, "_ZSt9terminatev")

}  // namespace tailor::c
