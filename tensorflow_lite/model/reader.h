#pragma once

#include "tensorflow_lite/model/model.h"

namespace tailor {

struct ModelFile {
  const std::byte* data;
  size_t size;
  std::shared_ptr<const void> owner;
  const Buffer* discardable;  // the memory that holds the file, if it is ours
};

// Decodes the file without judging whether its graph makes sense. `regions` gets the constants that lie in it.
Status ReadGraph(const ModelFile& file, Graph& graph, std::vector<Model::Region>& regions);

}  // namespace tailor
