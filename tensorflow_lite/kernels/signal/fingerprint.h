#pragma once

#include <cstddef>
#include <cstdint>

namespace tailor::kernels {

// The value that Google's FarmHash calls Fingerprint64, for four bytes or more. Models are trained on it.
uint64_t Fingerprint64(const std::byte* data, size_t size);

}  // namespace tailor::kernels
