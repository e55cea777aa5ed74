#include "tensorflow_lite/runtime/peak.h"

#include <algorithm>

#include "tensorflow_lite/kernels/peak.h"
#include "tensorflow_lite/plan/clock.h"

namespace tailor {

double MeasurePeak(kernels::Isa isa, int element_size) {
  const auto& loops = kernels::Get<kernels::PeakKernels>(isa);
  const auto loop = element_size == 1 ? loops.bytes : element_size == 2 ? loops.words : loops.floats;
  double best = 0;
  for (int attempt = 0; attempt < 20; ++attempt) {
    const int64_t start = Nanoseconds();
    const double multiplies = static_cast<double>(loop(16'000));
    best = std::max(best, 1e9 * multiplies / static_cast<double>(Nanoseconds() - start + 1));
  }
  return best;
}

}  // namespace tailor
