// Your own ops. An op needs this header alone and links to nothing, so the same code serves the C library and Python.
//
// Later versions only append to these structures, and accept ops of every earlier version.
#pragma once

#include <stddef.h>

#include "c_api_types.h"

#define TAILOR_OP_VERSION 1
#define TAILOR_MAX_RANK 8

// Dense and row-major.
typedef struct TailorTensor {
  TfLiteType type;  // kTfLiteNoType for an optional input that is absent
  int32_t rank;
  int32_t dims[TAILOR_MAX_RANK];
  TfLiteQuantizationParams quantization;
  void* data;  // during `prepare`, null for all but constants
  size_t bytes;
} TailorTensor;

// One use of the op in a model, for one set of input shapes.
typedef struct TailorNode {
  const TailorTensor* const* inputs;
  TailorTensor* const* outputs;
  int32_t num_inputs;
  int32_t num_outputs;
  const void* options;  // the node's custom options, as in the file
  size_t options_size;
  int32_t op_version;  // as in the file
  void* user_data;     // the op's
  void* state;         // yours; null at first
  char error[256];     // say here why you fail
} TailorNode;

// The model file is untrusted, so `prepare` checks the counts, types and shapes that `invoke` relies on.
typedef struct TailorOp {
  uint32_t version;  // TAILOR_OP_VERSION
  const char* name;
  void* user_data;
  // Sets the `rank` and `dims` of each output. They start as the file declares them.
  TfLiteStatus (*prepare)(TailorNode* node);
  TfLiteStatus (*invoke)(TailorNode* node);
  // Optional. Called once for each `prepare`, failed or not, to free `state`.
  void (*release)(TailorNode* node);
} TailorOp;

typedef struct TailorOpRegistry TailorOpRegistry;
struct TailorOpRegistry {
  uint32_t version;  // the newest that this library knows
  // Copies `op` and its name. If it fails, so does making the interpreter, with the reason.
  TfLiteStatus (*add)(TailorOpRegistry* registry, const TailorOp* op);
};
