#pragma once

#include <string>

#include "tensorflow_lite/core/graph.h"

namespace tailor::fuzz {

// The graph as a .tflite file, without its names, signatures and metadata.
std::string Write(const Graph& graph);

std::string Content(Constant& constant);

}  // namespace tailor::fuzz
