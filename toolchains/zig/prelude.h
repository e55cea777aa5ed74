// The pinned headers that most sources include. Parsing them is over half of a build, so ./c++ precompiles this file.
#ifdef TAILOR_ISA
#include "hwy/highway.h"
#else
#include <algorithm>
#include <atomic>
#include <cmath>
#include <cstring>
#include <functional>
#include <memory>
#include <mutex>
#include <string>
#include <vector>
#endif
