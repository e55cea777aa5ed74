// A whole .tflite file, as functions.
#pragma once

#include "tensorflow_lite/graph/context.h"

namespace tailor::graph {

struct EntryPoint {
  using Binding = std::pair<std::string, Ref>;

  std::string key;
  FunctionRef function;
  std::vector<Binding> inputs, outputs;
};

struct Module {
  std::vector<FunctionRef> functions;  // the main one first; what they call need not be listed
  std::vector<EntryPoint> signatures;
  std::string description;
  std::vector<std::pair<std::string, std::string>> metadata;
  FileExtras extras;
};

// `name` is how errors will refer to the file. The bytes are copied.
Status LoadModule(Context& context, const void* data, size_t size, const std::string& name, Module& module);

// A module that was loaded keeps the index of every subgraph, tensor and node.
Status SaveModule(const Module& module, Buffer& file);

}  // namespace tailor::graph
