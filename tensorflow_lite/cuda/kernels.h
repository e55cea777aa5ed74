// The GPU's kernels. Each is plain data with a function of one index, which a thread calls; threads share nothing. So
// the very same code runs on the host, in tests. This is C++17, for older versions of nvcc.
#pragma once

#include <cstdint>

#include "tensorflow_lite/core/window.h"
#include "tensorflow_lite/cuda/finish.h"
#include "tensorflow_lite/cuda/walk.h"

namespace tailor::cuda {

enum class KernelId { kMap, kCopy, kConvolve, kUnfold, kPool, kResize, kReduce };

struct Pixel {
  int image, y, x, channel;
};

// The shape [images, height, width, channels].
struct Image {
  int height, width, channels;

  TAILOR_ANYWHERE Pixel At(uint32_t index) const {
    const uint32_t pixel = index / channels, row = pixel / width;
    return {static_cast<int>(row / height), static_cast<int>(row % height), static_cast<int>(pixel % width),
            static_cast<int>(index % channels)};
  }
  TAILOR_ANYWHERE int IndexOf(int image, int y, int x, int channel) const {
    return ((image * height + y) * width + x) * channels + channel;
  }
  TAILOR_ANYWHERE bool Holds(int y, int x) const { return y >= 0 && y < height && x >= 0 && x < width; }
};

TAILOR_ANYWHERE int TapPosition(const WindowAxis& axis, int output, int tap) {
  return output * axis.stride - axis.padding + tap * axis.dilation;
}

// Combines numbers one at a time.
struct Accumulator {
  TAILOR_ANYWHERE explicit Accumulator(delegate::Combine combine)
      : combine(combine),
        value(combine == delegate::Combine::kMaximum   ? -INFINITY
              : combine == delegate::Combine::kMinimum ? INFINITY
                                                       : 0.0f) {}

  TAILOR_ANYWHERE void Add(float number) {
    value = combine == delegate::Combine::kMaximum   ? Larger(value, number)
            : combine == delegate::Combine::kMinimum ? Smaller(value, number)
                                                     : value + number;
  }
  TAILOR_ANYWHERE float Result(int count) const {
    return combine == delegate::Combine::kMean ? value / static_cast<float>(count) : value;
  }

  delegate::Combine combine;
  float value;
};

// Nothing but a finish. The input may be the output.
struct MapKernel {
  static constexpr KernelId kId = KernelId::kMap;

  const float* input;
  Walk walk;
  Finish finish;

  TAILOR_ANYWHERE void operator()(uint32_t index) const { finish.Store(index, input[walk.At(index)]); }
};

// The index counts through the elements of each piece in turn.
struct CopyKernel {
  static constexpr KernelId kId = KernelId::kCopy;
  static constexpr int kMaxPieces = 12;

  struct Piece {
    const float* source;
    float* target;
    uint32_t size;
    Walk from, to;
  };
  Piece pieces[kMaxPieces];

  TAILOR_ANYWHERE void operator()(uint32_t index) const {
    int which = 0;
    for (; index >= pieces[which].size; ++which) index -= pieces[which].size;
    pieces[which].target[pieces[which].to.At(index)] = pieces[which].source[pieces[which].from.At(index)];
  }
};

// A convolution by its definition, for those with too little depth to gain from a matrix product.
struct ConvolveKernel {
  static constexpr KernelId kId = KernelId::kConvolve;

  const float *input, *weights;
  Image from, to;
  Window window;
  int depth, group_channels;         // input and output channels of one group
  int channel_stride, depth_stride;  // of the weights
  Finish finish;

  TAILOR_ANYWHERE void operator()(uint32_t index) const {
    const Pixel pixel = to.At(index);
    const int first_channel = pixel.channel / group_channels * depth;
    float sum = 0;
    for (int row = 0; row < window.y.size; ++row) {
      for (int column = 0; column < window.x.size; ++column) {
        const int y = TapPosition(window.y, pixel.y, row), x = TapPosition(window.x, pixel.x, column);
        if (!from.Holds(y, x)) continue;
        const float* inputs = input + from.IndexOf(pixel.image, y, x, first_channel);
        const float* tap =
            weights + pixel.channel * channel_stride + (row * window.x.size + column) * depth * depth_stride;
        for (int i = 0; i < depth; ++i) sum += inputs[i] * tap[i * depth_stride];
      }
    }
    finish.Store(index, sum);
  }
};

// Writes out each window as a row of a matrix. The channels of `to` are that row's length.
struct UnfoldKernel {
  static constexpr KernelId kId = KernelId::kUnfold;

  const float* input;
  float* output;
  Image from, to;
  Window window;

  TAILOR_ANYWHERE void operator()(uint32_t index) const {
    const Pixel pixel = to.At(index);
    const int tap = pixel.channel / from.channels;
    const int y = TapPosition(window.y, pixel.y, tap / window.x.size);
    const int x = TapPosition(window.x, pixel.x, tap % window.x.size);
    output[index] = from.Holds(y, x) ? input[from.IndexOf(pixel.image, y, x, pixel.channel % from.channels)] : 0.0f;
  }
};

struct PoolKernel {
  static constexpr KernelId kId = KernelId::kPool;

  const float* input;
  Image from, to;
  Window window;
  delegate::Combine combine;
  Finish finish;

  TAILOR_ANYWHERE void operator()(uint32_t index) const {
    const Pixel pixel = to.At(index);
    const int top = Cut(TapPosition(window.y, pixel.y, 0), from.height);
    const int bottom = Cut(TapPosition(window.y, pixel.y, window.y.size), from.height);
    const int left = Cut(TapPosition(window.x, pixel.x, 0), from.width);
    const int right = Cut(TapPosition(window.x, pixel.x, window.x.size), from.width);
    Accumulator accumulator(combine);
    for (int y = top; y < bottom; ++y) {
      for (int x = left; x < right; ++x) accumulator.Add(input[from.IndexOf(pixel.image, y, x, pixel.channel)]);
    }
    finish.Store(index, accumulator.Result((bottom - top) * (right - left)));
  }

  static TAILOR_ANYWHERE int Cut(int position, int length) {
    return position < 0 ? 0 : position > length ? length : position;
  }
};

struct ResizeKernel {
  static constexpr KernelId kId = KernelId::kResize;

  const float* input;
  Image from, to;
  delegate::Interpolation y, x;
  bool bilinear;
  Finish finish;

  TAILOR_ANYWHERE void operator()(uint32_t index) const {
    const Pixel pixel = to.At(index);
    finish.Store(index, bilinear ? Blend(pixel) : Read(pixel, y.Nearest(pixel.y), x.Nearest(pixel.x)));
  }

  TAILOR_ANYWHERE float Read(const Pixel& pixel, int row, int column) const {
    return input[from.IndexOf(pixel.image, row, column, pixel.channel)];
  }
  TAILOR_ANYWHERE float Blend(const Pixel& pixel) const {
    int top, bottom, left, right;
    float down, across;
    y.Between(pixel.y, top, bottom, down);
    x.Between(pixel.x, left, right, across);
    return (Read(pixel, top, left) * (1 - across) + Read(pixel, top, right) * across) * (1 - down) +
           (Read(pixel, bottom, left) * (1 - across) + Read(pixel, bottom, right) * across) * down;
  }
};

// Combines every `parts`-th of the `length` elements behind a result. A later launch combines the parts.
struct ReduceKernel {
  static constexpr KernelId kId = KernelId::kReduce;

  const float* input;
  Walk kept, reduced;
  uint32_t length, parts;
  uint32_t inner;  // the output is [results / inner, parts, inner], so that neighbouring threads read neighbours
  delegate::Combine combine;
  int count;  // for a mean
  Finish finish;

  TAILOR_ANYWHERE void operator()(uint32_t index) const {
    const uint32_t row = index / inner;
    const float* elements = input + kept.At(row / parts * inner + index % inner);
    Accumulator accumulator(combine);
    for (uint32_t i = row % parts; i < length; i += parts) accumulator.Add(elements[reduced.At(i)]);
    finish.Store(index, accumulator.Result(count));
  }
};

}  // namespace tailor::cuda
