#include "tensorflow_lite/python/gil.h"

#ifdef __GLIBC__
#include <pthread.h>
#include <unistd.h>
#endif

namespace tailor::python {

#ifdef __GLIBC__  // no other C library unwinds
static void SleepForEver(void*) {
  for (;;) pause();
}

void RetakeGil(PyThreadState* thread) {
  pthread_cleanup_push(SleepForEver, nullptr);
  PyEval_RestoreThread(thread);
  pthread_cleanup_pop(0);
}
#else
void RetakeGil(PyThreadState* thread) { PyEval_RestoreThread(thread); }
#endif

}  // namespace tailor::python
