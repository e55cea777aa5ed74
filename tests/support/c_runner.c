// Runs models through the C API for replay_c.py, on platforms that have no Python here. Every number is an int32.
//
// Request: threads, model, number of calls, and for each call the inputs' shapes and then their contents.
// Reply, for each call: the number of outputs, and each one's shape and contents. Any failure ends the program.
#include <pthread.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

#include "tensorflow/lite/c/c_api.h"

static void Require(bool holds) {
  if (!holds) exit(1);
}

static int32_t ReadNumber(void) {
  int32_t number;
  Require(fread(&number, sizeof number, 1, stdin) == 1);
  return number;
}

static void* ReadArray(int32_t* count, size_t element_size) {
  *count = ReadNumber();
  void* data = malloc(*count * element_size + 1);
  Require(data && fread(data, element_size, *count, stdin) == (size_t)*count);
  return data;
}

static void WriteNumber(int32_t number) { fwrite(&number, sizeof number, 1, stdout); }

static bool HasShape(const TfLiteTensor* tensor, const int32_t* shape, int32_t rank) {
  bool same = TfLiteTensorNumDims(tensor) == rank;
  for (int32_t axis = 0; same && axis < rank; ++axis) same = TfLiteTensorDim(tensor, axis) == shape[axis];
  return same;
}

static void ReadInputs(TfLiteInterpreter* interpreter, bool is_first_call) {
  const int32_t count = TfLiteInterpreterGetInputTensorCount(interpreter);
  bool must_allocate = is_first_call;
  for (int32_t input = 0; input < count; ++input) {
    int32_t rank;
    int32_t* shape = ReadArray(&rank, sizeof *shape);
    if (!HasShape(TfLiteInterpreterGetInputTensor(interpreter, input), shape, rank)) {
      Require(TfLiteInterpreterResizeInputTensor(interpreter, input, shape, rank) == kTfLiteOk);
      must_allocate = true;
    }
    free(shape);
  }
  Require(!must_allocate || TfLiteInterpreterAllocateTensors(interpreter) == kTfLiteOk);
  for (int32_t input = 0; input < count; ++input) {
    int32_t size;
    void* data = ReadArray(&size, 1);
    TfLiteTensor* tensor = TfLiteInterpreterGetInputTensor(interpreter, input);
    Require(size == 0 || TfLiteTensorCopyFromBuffer(tensor, data, size) == kTfLiteOk);
    free(data);
  }
}

static void WriteOutputs(const TfLiteInterpreter* interpreter) {
  const int32_t count = TfLiteInterpreterGetOutputTensorCount(interpreter);
  WriteNumber(count);
  for (int32_t output = 0; output < count; ++output) {
    const TfLiteTensor* tensor = TfLiteInterpreterGetOutputTensor(interpreter, output);
    WriteNumber(TfLiteTensorNumDims(tensor));
    for (int32_t axis = 0; axis < TfLiteTensorNumDims(tensor); ++axis) WriteNumber(TfLiteTensorDim(tensor, axis));
    WriteNumber(TfLiteTensorByteSize(tensor));
    fwrite(TfLiteTensorData(tensor), 1, TfLiteTensorByteSize(tensor), stdout);
  }
  fflush(stdout);
}

static void Serve(void) {
  TfLiteInterpreterOptions* options = TfLiteInterpreterOptionsCreate();
  TfLiteInterpreterOptionsSetNumThreads(options, ReadNumber());
  int32_t size;
  void* bytes = ReadArray(&size, 1);
  TfLiteModel* model = TfLiteModelCreate(bytes, size);
  TfLiteInterpreter* interpreter = model ? TfLiteInterpreterCreate(model, options) : NULL;
  Require(interpreter);
  for (int32_t call = 0, calls = ReadNumber(); call < calls; ++call) {
    ReadInputs(interpreter, call == 0);
    Require(TfLiteInterpreterInvoke(interpreter) == kTfLiteOk);
    WriteOutputs(interpreter);
  }
  TfLiteInterpreterDelete(interpreter);
  TfLiteModelDelete(model);
  TfLiteInterpreterOptionsDelete(options);
  free(bytes);
}

static void* ServeAll(void* unused) {
  while (ungetc(getchar(), stdin) != EOF) Serve();
  return NULL;
}

// On a stack as small as those of musl's threads.
int main(void) {
  pthread_attr_t small;
  pthread_t thread;
  Require(!pthread_attr_init(&small) && !pthread_attr_setstacksize(&small, 128 << 10));
  return pthread_create(&thread, &small, ServeAll, NULL) || pthread_join(thread, NULL);
}
