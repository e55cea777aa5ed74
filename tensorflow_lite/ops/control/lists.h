#pragma once

#include <vector>

#include "tensorflow_lite/runtime/executor.h"

namespace tailor::ops {

// The converter writes `list[i] = item` as concatenate(list[:i], item[None], list[i + 1:]), which has other shapes on
// every turn of a loop and copies the whole list twice. This finds each one, and gives an update of one row in its
// place.
std::vector<Substitute> FindListUpdates(const Subgraph& subgraph);

}  // namespace tailor::ops
