// Matrix products by cuBLAS. It is loaded when a delegate is, so the build needs neither its headers nor its library.
#pragma once

#include "tensorflow_lite/cuda/device.h"

namespace tailor::cuda {

// output[i] = left[i] * right[i] for each i below `count`, with rows stored one after another.
struct MatrixProducts {
  const float *left, *right;
  float* output;
  int rows, depth, columns;
  bool columns_last;  // right is [depth, columns], not [columns, depth]
  int count;
  int64_t left_stride, right_stride;  // in elements; the outputs are adjacent
};

class Blas {
 public:
  static Status Create(const std::string& library, std::shared_ptr<Stream> stream, std::shared_ptr<Blas>& blas);
  ~Blas();

  // Needs a Device::Scope.
  Status Enqueue(const MatrixProducts& products) const;

 private:
  using Handle = struct Context*;

  Status Check(int status, const char* action) const;

  const char* (*describe_)(int) = nullptr;
  int (*destroy_)(Handle) = nullptr;
  int (*multiply_)(Handle, int, int, int, int, int, const float*, const float*, int, long long, const float*, int,
                   long long, const float*, float*, int, long long, int) = nullptr;
  Handle handle_ = nullptr;
  std::shared_ptr<Stream> stream_;
  Device::Memory workspace_;
};

}  // namespace tailor::cuda
