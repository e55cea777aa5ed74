#pragma once

#include "tensorflow_lite/core/arithmetic.h"
#include "tensorflow_lite/core/buffer.h"

namespace tailor {

// Plain data whose length a model decides. Where std::vector would end the process for want of memory, this fails.
template <class T>
class Array {
 public:
  // Holds `count` zeros, unless it has that length already.
  Status Allocate(int64_t count) {
    return count == size() ? Status() : buffer_.AllocateZeroed(SaturatingProduct(count, sizeof(T)));
  }

  int64_t size() const { return buffer_.size() / sizeof(T); }
  bool empty() const { return buffer_.size() == 0; }
  T* data() const { return buffer_.as<T>(); }
  T& operator[](int64_t index) const { return data()[index]; }
  T* begin() const { return data(); }
  T* end() const { return data() + size(); }

 private:
  Buffer buffer_;
};

}  // namespace tailor
