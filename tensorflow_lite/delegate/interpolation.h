// Compiles for the host and for a GPU.
#pragma once

#include <math.h>

#ifdef __CUDACC__
#define TAILOR_ANYWHERE __host__ __device__ __forceinline__
#else
#define TAILOR_ANYWHERE inline
#endif

namespace tailor::delegate {

// Where the positions along one axis of a resized image lie in the input.
struct Interpolation {
  int inputs, outputs;
  bool align_corners, half_pixel_centers;

  TAILOR_ANYWHERE int Nearest(int position) const {
    const float source = Scaled(position);
    return Inside(align_corners ? roundf(source) : source);
  }

  // The result is `share` of the way from one input position to the other.
  TAILOR_ANYWHERE void Between(int position, int& first, int& second, float& share) const {
    const float source = Scaled(position) - Offset(), below = floorf(source);
    first = Inside(below);
    second = Inside(ceilf(source));
    share = source - below;
  }

 private:
  TAILOR_ANYWHERE float Offset() const { return half_pixel_centers ? 0.5f : 0.0f; }
  TAILOR_ANYWHERE float Scaled(int position) const {
    const int ends = align_corners && outputs > 1;
    return (static_cast<float>(position) + Offset()) *
           (static_cast<float>(inputs - ends) / static_cast<float>(outputs - ends));
  }
  TAILOR_ANYWHERE int Inside(float position) const {
    return position <= 0 ? 0 : position < static_cast<float>(inputs - 1) ? static_cast<int>(position) : inputs - 1;
  }
};

}  // namespace tailor::delegate
