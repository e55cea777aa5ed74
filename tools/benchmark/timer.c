// Times a model through the C interface: timer MODEL THREADS SECONDS. Prints the latency and the time to first result.
// Standard input has, for each input, its rank, its dimensions and its size in bytes as int32, and then those bytes.
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#include "tensorflow/lite/c/c_api.h"

enum { kMostTensors = 256, kMostBatches = 100000 };

typedef struct {
  int32_t rank, dims[8], size;
  void* data;
} Input;

static Input inputs[kMostTensors];
static int num_inputs, num_outputs;
static void* output;
static size_t output_capacity;

static void Require(int holds) {
  if (!holds) exit(1);
}

static double Seconds(void) {
  struct timespec now;
  timespec_get(&now, TIME_UTC);
  static time_t origin;  // without it, a double would lose the nanoseconds
  if (!origin) origin = now.tv_sec;
  return (double)(now.tv_sec - origin) + (double)now.tv_nsec / 1e9;
}

static void ReadInputs(void) {
  for (Input* input = inputs; fread(&input->rank, 4, 1, stdin); ++input) {
    Require(++num_inputs < kMostTensors && input->rank <= 8);
    Require(fread(input->dims, 4, input->rank, stdin) == input->rank && fread(&input->size, 4, 1, stdin));
    input->data = malloc(input->size);
    Require(fread(input->data, 1, input->size, stdin) == input->size);
  }
}

static TfLiteInterpreter* Load(const char* path, int threads) {
  TfLiteInterpreterOptions* options = TfLiteInterpreterOptionsCreate();
  TfLiteInterpreterOptionsSetNumThreads(options, threads);
  TfLiteModel* model = TfLiteModelCreateFromFile(path);
  TfLiteInterpreter* interpreter = model ? TfLiteInterpreterCreate(model, options) : NULL;
  Require(interpreter != NULL);
  for (int i = 0; i < num_inputs; ++i) {
    Require(TfLiteInterpreterResizeInputTensor(interpreter, i, inputs[i].dims, inputs[i].rank) == kTfLiteOk);
  }
  Require(TfLiteInterpreterAllocateTensors(interpreter) == kTfLiteOk);
  num_outputs = TfLiteInterpreterGetOutputTensorCount(interpreter);
  return interpreter;
}

static void Run(TfLiteInterpreter* interpreter) {
  for (int i = 0; i < num_inputs; ++i) {
    TfLiteTensor* tensor = TfLiteInterpreterGetInputTensor(interpreter, i);
    Require(TfLiteTensorCopyFromBuffer(tensor, inputs[i].data, inputs[i].size) == kTfLiteOk);
  }
  Require(TfLiteInterpreterInvoke(interpreter) == kTfLiteOk);
  for (int i = 0; i < num_outputs; ++i) {
    const TfLiteTensor* tensor = TfLiteInterpreterGetOutputTensor(interpreter, i);
    const size_t size = TfLiteTensorByteSize(tensor);
    if (size > output_capacity) output = realloc(output, output_capacity = size);
    Require(TfLiteTensorCopyToBuffer(tensor, output, size) == kTfLiteOk);
  }
}

static int Compare(const void* a, const void* b) {
  const double x = *(const double*)a, y = *(const double*)b;
  return (x > y) - (x < y);
}

int main(int argc, char** argv) {
  Require(argc == 4);
  ReadInputs();
  const double start = Seconds();
  TfLiteInterpreter* interpreter = Load(argv[1], atoi(argv[2]));
  Run(interpreter);
  const double ready = Seconds(), deadline = ready + atof(argv[3]);

  // Runs are timed in batches that last long enough for the clock.
  static double times[kMostBatches];
  int count = 0;
  for (long runs = 1; count < 3 || (count < kMostBatches && Seconds() < deadline);) {
    const double before = Seconds();
    for (long run = 0; run < runs; ++run) Run(interpreter);
    const double time = Seconds() - before;
    if (time < 2e-5) {
      runs *= 2;
    } else {
      times[count++] = time / (double)runs;
    }
  }
  qsort(times, count, sizeof *times, Compare);
  printf("%.9g %.9g\n", times[count / 2], ready - start);
  return 0;
}
