#pragma once

#include <vector>

#include "tensorflow/lite/c/c_api.h"
#include "tensorflow_lite/c/custom_ops.h"
#include "tensorflow_lite/c/errors.h"

struct TfLiteInterpreterOptions {
  struct Replacement {
    tailor::OpCode op;
    int min_version, max_version;
  };

  // Fails if these options ask for something that cannot be done for `graph`.
  tailor::Status Resolve(const tailor::Graph& graph, tailor::Options& options) const;

  int threads = 1;
  int delegate_threads = 1;
  bool has_foreign_delegate = false;
  tailor::c::ErrorReporter reporter;
  tailor::c::CustomOps custom_ops;
  std::vector<Replacement> replaced_builtins;
};
