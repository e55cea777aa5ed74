#pragma once

#include <memory>
#include <vector>

#include "tensorflow_lite/c/endpoint.h"
#include "tensorflow_lite/c/name_index.h"

struct TfLiteInterpreter {
  tailor::c::Endpoint& endpoint(int subgraph) const;

  // False, and reported, unless `position` lies in a list of `count` things.
  bool Has(const char* things, size_t count, int32_t position) const {
    if (static_cast<size_t>(position) < count) return true;
    ReportPosition(things, count, position);
    return false;
  }
  [[gnu::noinline]] void ReportPosition(const char* things, size_t count, int32_t position) const;

  tailor::c::ErrorReporter reporter;
  std::unique_ptr<tailor::Interpreter> core;
  mutable std::vector<std::unique_ptr<tailor::c::Endpoint>> endpoints;  // by subgraph, made on first use
  tailor::c::Endpoint* main = nullptr;
  tailor::c::NameIndex signatures;  // their positions
};
