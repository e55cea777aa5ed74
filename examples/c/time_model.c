// Runs a model on zeros through the C interface, and prints its outputs' shapes and the time of one run.
//
//   tools/bazel build //:c_library
//   cc examples/c/time_model.c -Ibazel-bin/c_library/include -Lbazel-bin/c_library/lib -ltensorflowlite_c -o time_model
//   LD_LIBRARY_PATH=bazel-bin/c_library/lib ./time_model examples/shapes/shapes.tflite
#include <stdio.h>
#include <string.h>
#include <time.h>

#include "tensorflow/lite/c/c_api.h"

static double Seconds(void) {
  struct timespec now;
  timespec_get(&now, TIME_UTC);
  return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

static TfLiteStatus Time(TfLiteInterpreter* interpreter) {
  if (TfLiteInterpreterAllocateTensors(interpreter) != kTfLiteOk) return kTfLiteError;
  for (int i = 0; i < TfLiteInterpreterGetInputTensorCount(interpreter); ++i) {
    TfLiteTensor* input = TfLiteInterpreterGetInputTensor(interpreter, i);
    memset(TfLiteTensorData(input), 0, TfLiteTensorByteSize(input));
  }
  long runs = 0;
  const double start = Seconds();
  for (; Seconds() < start + 0.2; ++runs) {
    if (TfLiteInterpreterInvoke(interpreter) != kTfLiteOk) return kTfLiteError;
  }
  printf("%.2f us a run\n", (Seconds() - start) / (double)runs * 1e6);
  for (int i = 0; i < TfLiteInterpreterGetOutputTensorCount(interpreter); ++i) {
    const TfLiteTensor* output = TfLiteInterpreterGetOutputTensor(interpreter, i);
    printf("%s:", TfLiteTensorName(output));
    for (int axis = 0; axis < TfLiteTensorNumDims(output); ++axis) printf(" %d", TfLiteTensorDim(output, axis));
    printf("\n");
  }
  return kTfLiteOk;
}

int main(int argc, char** argv) {
  if (argc != 2) {
    fprintf(stderr, "usage: %s MODEL\n", argv[0]);
    return 2;
  }
  TfLiteModel* model = TfLiteModelCreateFromFile(argv[1]);
  TfLiteInterpreter* interpreter = model ? TfLiteInterpreterCreate(model, NULL) : NULL;
  TfLiteModelDelete(model);
  const TfLiteStatus status = interpreter ? Time(interpreter) : kTfLiteError;
  if (status != kTfLiteOk) fprintf(stderr, "%s\n", TailorLastError());
  TfLiteInterpreterDelete(interpreter);
  return status != kTfLiteOk;
}
