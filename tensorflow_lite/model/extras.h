// What a .tflite file holds beyond its Graph. Running needs none of it, so only those who write the file again read it.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "tensorflow_lite/core/graph.h"

namespace tailor {

// `unwritable` names a part that the writer could not reproduce, and so refuses; it is null if there is none.

struct TensorExtras {
  std::vector<float> min, max;  // the range that was seen in calibration
  bool has_rank = false;
  const char* unwritable = nullptr;
};

struct NodeExtras {
  std::string builtin_payload;  // custom options on a builtin op
  std::string mutated_inputs;   // a bool for each input
  int debug_metadata = -1;
  const char* unwritable = nullptr;
};

struct SubgraphExtras {
  std::vector<TensorExtras> tensors;
  std::vector<NodeExtras> nodes;
  int debug_metadata = -1;
};

struct FileExtras {
  std::vector<std::string> unnamed_metadata;
  std::string appended;  // what follows the model: usually a zip archive of labels
  const char* unwritable = nullptr;
};

// Parallel to a Graph's subgraphs, tensors and nodes.
struct Extras {
  FileExtras file;
  std::vector<SubgraphExtras> subgraphs;
};

// `file` is aligned to 4 bytes, and Model has accepted it.
Status ReadExtras(std::span<const std::byte> file, Extras& extras);

}  // namespace tailor
