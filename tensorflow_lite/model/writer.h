// Turns a graph back into a .tflite file.
#pragma once

#include "tensorflow_lite/model/extras.h"

namespace tailor {

// The same graph always gives the same bytes. Fails, naming the part, rather than leave anything out.
Status WriteModel(const Graph& graph, const Extras& extras, Buffer& file);

}  // namespace tailor
