// TensorFlow Lite's counted arrays. They come from malloc, since its users allocate and free them too.
#pragma once

#include <algorithm>
#include <cstdlib>

namespace tailor::c {

template <class Array, class Element>
Array* NewArray(const Element* elements, size_t size, size_t capacity = 0) {
  auto* array = static_cast<Array*>(std::calloc(1, sizeof(Array) + std::max(size, capacity) * sizeof(Element)));
  if (!array) std::abort();  // as operator new does
  array->size = static_cast<int>(size);
  std::copy_n(elements, size, array->data);
  return array;
}

}  // namespace tailor::c
