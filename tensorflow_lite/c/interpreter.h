#pragma once

#include <memory>
#include <vector>

#include "tensorflow_lite/c/endpoint.h"

struct TfLiteInterpreter {
  tailor::c::Endpoint& endpoint(int subgraph = 0) const;

  // False, and reported, unless `position` lies in a list of `count` things.
  bool Has(const char* things, size_t count, int32_t position) const;

  tailor::c::ErrorReporter reporter;
  std::unique_ptr<tailor::Interpreter> core;
  mutable std::vector<std::unique_ptr<tailor::c::Endpoint>> endpoints;  // by subgraph, made on first use
};
