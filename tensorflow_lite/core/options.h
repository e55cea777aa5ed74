// An op's options. schema.h, generated from schema.bzl, names each one: `node.option(Conv2DOptions::stride_w)`.
#pragma once

#include <cstdint>
#include <string>

namespace tailor {

// T is int, int64_t, bool, float, std::string (bytes), or a std::vector of int32_t or float.
template <class T>
struct Field {
  int16_t table;
  int8_t slot;
  int8_t default_value;
};

struct OptionValue {
  bool present = false;
  int64_t integer = 0;
  float real = 0;
  std::string bytes;  // a string, or the elements of a vector
};

}  // namespace tailor
