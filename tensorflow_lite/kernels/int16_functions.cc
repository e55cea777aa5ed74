#include "tensorflow_lite/kernels/int16_functions.h"

#include <cmath>

#include "tensorflow_lite/kernels/portable_math.h"

namespace tailor::kernels {

// Each entry is moved by half of the error that interpolation would make midway to the next.
InterpolatedTable::InterpolatedTable(double (*function)(double), float input_scale, int32_t input_zero_point,
                                     float output_scale, int32_t output_zero_point) {
  const auto real = [](float scale, int32_t steps) { return scale * static_cast<float>(steps); };
  const float first = real(input_scale, INT16_MIN - input_zero_point),
              last = real(input_scale, INT16_MAX - input_zero_point);
  const float step = (last - first) / 512;
  const float gain =
      65536 / (real(output_scale, INT16_MAX - output_zero_point) - real(output_scale, INT16_MIN - output_zero_point));
  const auto steps_at = [&](float x) {
    return std::fmin(std::fmax(static_cast<float>(function(x)) * gain, -1e9f), 1e9f);
  };
  const auto store = [&](int i, float steps) {
    entries_[i] =
        static_cast<int16_t>(std::fmin(std::fmax(steps + static_cast<float>(output_zero_point), INT16_MIN), INT16_MAX));
  };
  float next = steps_at(first);
  for (int i = 0; i < 512; ++i) {
    const float here = std::round(next), middle = std::round(steps_at(first + real(step, i) + step / 2));
    next = steps_at(first + real(step, i + 1));
    store(i, here - std::round((std::round((next + here) / 2) - middle) / 2));
  }
  store(512, std::round(steps_at(last)));
}

SigmoidTable::SigmoidTable() {
  for (int i = 0; i < 256; ++i) {
    const double y = portable::Logistic(i / 24.0), curvature = y * (1 - y) * (2 * y - 1);
    // Raised by half of the sag between entries.
    entries_[i] = static_cast<uint16_t>(std::fmin(65536 * (y + curvature / (16 * 24 * 24)) + 0.5, UINT16_MAX));
  }
}

}  // namespace tailor::kernels
