// We use Highway's headers alone. Its assertions, which debug and sanitizer builds have, end here.
#include <cstdio>
#include <cstdlib>

#include "hwy/base.h"

void hwy::Abort(const char* file, int line, const char*, ...) {
  std::fprintf(stderr, "%s:%d: assertion failed\n", file, line);
  std::abort();
}
