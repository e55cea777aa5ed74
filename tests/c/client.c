// A client of TensorFlow Lite's C interface that prints what it sees. With -DTAILOR it also uses our additions.
// It runs in a folder with the models that test_c_library.py writes.
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "tensorflow/lite/c/c_api_experimental.h"
#include "tensorflow/lite/delegates/xnnpack/xnnpack_delegate.h"

#define CHECK(condition) ((condition) ? (void)0 : (fprintf(stderr, "line %d: %s\n", __LINE__, #condition), exit(1)))
#define OK(call) CHECK((call) == kTfLiteOk)

static char reported[1000];

static void Report(void* buffer, const char* format, va_list arguments) {
  vsnprintf(buffer, sizeof(reported), format, arguments);
}

static TfLiteInterpreterOptions* NewOptions(void) {
  TfLiteInterpreterOptions* options = TfLiteInterpreterOptionsCreate();
  TfLiteInterpreterOptionsSetErrorReporter(options, Report, reported);
  return options;
}

// The model and the options are gone by the time that the interpreter runs.
static TfLiteInterpreter* Load(const char* path, TfLiteInterpreterOptions* options) {
  TfLiteModel* model = TfLiteModelCreateFromFile(path);
  CHECK(model);
  TfLiteInterpreter* interpreter = TfLiteInterpreterCreate(model, options);
  TfLiteModelDelete(model);
  if (options) TfLiteInterpreterOptionsDelete(options);
  return interpreter;
}

static void Print(const TfLiteTensor* tensor) {
  CHECK(TfLiteTensorName(tensor) == tensor->name && TfLiteTensorType(tensor) == tensor->type);
  CHECK(TfLiteTensorData(tensor) == tensor->data.data && TfLiteTensorByteSize(tensor) == tensor->bytes);
  printf("%s [", tensor->name);
  for (int axis = 0; axis < TfLiteTensorNumDims(tensor); ++axis)
    printf(axis ? " %d" : "%d", TfLiteTensorDim(tensor, axis));
  printf("]");
  float values[16];
  OK(TfLiteTensorCopyToBuffer(tensor, values, tensor->bytes));
  for (size_t i = 0; i < tensor->bytes / sizeof(float); ++i) printf(" %.3g", values[i]);
  printf("\n");
}

static void Run(TfLiteInterpreter* interpreter) {
  static const float kValues[] = {1, 2, 3, 4, 5, 6};
  OK(TfLiteInterpreterAllocateTensors(interpreter));
  TfLiteTensor* input = TfLiteInterpreterGetInputTensor(interpreter, 0);
  OK(TfLiteTensorCopyFromBuffer(input, kValues, TfLiteTensorByteSize(input)));
  OK(TfLiteInterpreterInvoke(interpreter));
  Print(TfLiteInterpreterGetOutputTensor(interpreter, 0));
}

static void Resizing(void) {
  TfLiteInterpreter* interpreter = Load("chain.tflite", NewOptions());
  CHECK(TfLiteInterpreterGetInputTensorCount(interpreter) == 1 &&
        TfLiteInterpreterGetOutputTensorCount(interpreter) == 1);
  TfLiteTensor* input = TfLiteInterpreterGetInputTensor(interpreter, 0);
  CHECK(!TfLiteTensorData(input) && input->bytes == 12 && input->dims_signature->data[0] == -1);
  CHECK(TfLiteInterpreterInvoke(interpreter) != kTfLiteOk && reported[0]);
  Run(interpreter);
  CHECK(TfLiteTensorCopyFromBuffer(input, reported, 8) == kTfLiteError);
  OK(TfLiteInterpreterResizeInputTensor(interpreter, 0, (int[]){1, 4}, 2));
  CHECK(TfLiteInterpreterAllocateTensors(interpreter) == kTfLiteError);
  OK(TfLiteInterpreterResizeInputTensor(interpreter, 0, (int[]){2, 3}, 2));
  CHECK(TfLiteTensorDim(input, 0) == 2 && input->bytes == 24);
  Run(interpreter);
  Print(input);
  TfLiteInterpreterDelete(interpreter);
}

static void Quantized(void) {
  static char content[1 << 16];
  FILE* file = fopen("shapes.tflite", "rb");
  TfLiteModel* model = TfLiteModelCreate(content, fread(content, 1, sizeof(content), file));
  fclose(file);
  TfLiteInterpreterOptions* options = NewOptions();
  TfLiteInterpreterOptionsSetNumThreads(options, 2);
  TfLiteInterpreterOptionsSetUseNNAPI(options, false);
#ifdef TAILOR
  memset(content, 0, sizeof(content));
  TfLiteXNNPackDelegateOptions settings = TfLiteXNNPackDelegateOptionsDefault();
  settings.num_threads = 2;
  TfLiteDelegate* delegate = TfLiteXNNPackDelegateCreate(&settings);
  TfLiteInterpreterOptionsAddDelegate(options, delegate);
  TfLiteXNNPackDelegateDelete(delegate);
#endif
  TfLiteInterpreter* interpreter = TfLiteInterpreterCreate(model, options);
  OK(TfLiteInterpreterAllocateTensors(interpreter));
  TfLiteTensor* input = TfLiteInterpreterGetInputTensor(interpreter, 0);
  file = fopen("sample.bin", "rb");
  CHECK(fread(TfLiteTensorData(input), 1, input->bytes, file) == 32 * 32);
  fclose(file);
  OK(TfLiteInterpreterInvoke(interpreter));
  const TfLiteTensor* output = TfLiteInterpreterGetOutputTensor(interpreter, 0);
  const TfLiteQuantizationParams quantization = TfLiteTensorQuantizationParams(output);
  const TfLiteAffineQuantization* affine = output->quantization.params;
  CHECK(output->quantization.type == kTfLiteAffineQuantization && affine->scale->data[0] == quantization.scale);
  CHECK(output->type == kTfLiteInt8 && affine->zero_point->data[0] == output->params.zero_point);
  printf("triangle %.1f\n", quantization.scale * (output->data.int8[3] - quantization.zero_point));
  TfLiteInterpreterDelete(interpreter);
  TfLiteInterpreterOptionsDelete(options);
  TfLiteModelDelete(model);
}

static void Variables(void) {
  TfLiteInterpreter* interpreter = Load("recurrent.tflite", NULL);
  Run(interpreter);
  Run(interpreter);
  OK(TfLiteInterpreterResetVariableTensors(interpreter));
  Run(interpreter);
  TfLiteInterpreterDelete(interpreter);
}

static void Signatures(void) {
  TfLiteInterpreter* interpreter = Load("two_signatures.tflite", NewOptions());
  CHECK(!TfLiteInterpreterGetSignatureRunner(interpreter, "other"));
  for (int i = 0; i < TfLiteInterpreterGetSignatureCount(interpreter); ++i) {
    const char* key = TfLiteInterpreterGetSignatureKey(interpreter, i);
    TfLiteSignatureRunner* runner = TfLiteInterpreterGetSignatureRunner(interpreter, key);
    const int inputs = (int)TfLiteSignatureRunnerGetInputCount(runner);
    CHECK(!TfLiteSignatureRunnerGetInputTensor(runner, "other"));
    for (int j = 0; j < inputs; ++j) {
      OK(TfLiteSignatureRunnerResizeInputTensor(runner, TfLiteSignatureRunnerGetInputName(runner, j), (int[]){1}, 1));
    }
    OK(TfLiteSignatureRunnerAllocateTensors(runner));
    for (int j = 0; j < inputs; ++j) {
      TfLiteSignatureRunnerGetInputTensor(runner, TfLiteSignatureRunnerGetInputName(runner, j))->data.f[0] = 2 + 3 * j;
    }
    OK(TfLiteSignatureRunnerInvoke(runner));
    for (int j = 0; j < (int)TfLiteSignatureRunnerGetOutputCount(runner); ++j) {
      printf("%s ", key);
      Print(TfLiteSignatureRunnerGetOutputTensor(runner, TfLiteSignatureRunnerGetOutputName(runner, j)));
    }
    TfLiteSignatureRunnerDelete(runner);
  }
  TfLiteInterpreterDelete(interpreter);
}

// Gives its input's sum times the first byte of its options.
static int live_states;

static void* SumInit(TfLiteContext* context, const char* options, size_t size) {
  ++live_states;
  return memcpy(malloc(size), options, size);
}

static void SumFree(TfLiteContext* context, void* state) {
  --live_states;
  free(state);
}

static TfLiteStatus SumPrepare(TfLiteContext* context, TfLiteNode* node) {
  if (context->tensors[node->inputs->data[0]].dims->size != 2) {
    context->ReportError(context, "rank %d is needed", 2);
    return kTfLiteError;
  }
  TfLiteIntArray* shape = malloc(2 * sizeof(int));
  shape->size = shape->data[0] = 1;
  return context->ResizeTensor(context, &context->tensors[node->outputs->data[0]], shape);
}

static TfLiteStatus SumInvoke(TfLiteContext* context, TfLiteNode* node) {
  const TfLiteTensor* input = &context->tensors[node->inputs->data[0]];
  float sum = 0;
  for (size_t i = 0; i < input->bytes / sizeof(float); ++i) sum += input->data.f[i];
  context->tensors[node->outputs->data[0]].data.f[0] = sum * *(char*)node->user_data;
  return kTfLiteOk;
}

static const TfLiteRegistration kSum = {.init = SumInit, .free = SumFree, .prepare = SumPrepare, .invoke = SumInvoke};

static void Registration(void) {
  TfLiteInterpreterOptions* options = NewOptions();
  TfLiteInterpreterOptionsAddCustomOp(options, "Sum", &kSum, 1, 1);
  TfLiteInterpreter* interpreter = Load("sum.tflite", options);
  Run(interpreter);
  OK(TfLiteInterpreterResizeInputTensor(interpreter, 0, (int[]){6}, 1));
  CHECK(TfLiteInterpreterAllocateTensors(interpreter) == kTfLiteError);
  TfLiteInterpreterDelete(interpreter);
  CHECK(live_states == 0);
}

#ifdef TAILOR
#include <pthread.h>
#include <stdatomic.h>

static TfLiteStatus KeepShape(TailorNode* node) { return kTfLiteOk; }

static TfLiteStatus Refuse(TailorNode* node) {
  snprintf(node->error, sizeof(node->error), "%s", (const char*)node->user_data);
  return kTfLiteError;
}

static atomic_bool stopped;

static void* Cancel(void* interpreter) {
  while (!stopped) TailorInterpreterCancel(interpreter);
  return NULL;
}

// For the leak checker: 1,000 loads, 1,000 resizes and 100,000 runs.
static void LongLife(void) {
  TfLiteInterpreter* lasting = Load("shapes.tflite", NULL);
  TfLiteInterpreter* small = Load("recurrent.tflite", NULL);
  OK(TfLiteInterpreterAllocateTensors(small));
  for (int round = 0; round < 1000; ++round) {
    TfLiteInterpreterOptions* options = NewOptions();
    TfLiteInterpreterOptionsSetNumThreads(options, 2);
    TfLiteInterpreter* passing = Load(round % 2 ? "shapes.tflite" : "countdown.tflite", options);
    OK(TfLiteInterpreterAllocateTensors(passing));
    OK(TfLiteInterpreterInvoke(passing));
    TfLiteInterpreterDelete(passing);
    OK(TfLiteInterpreterResizeInputTensor(lasting, 0, (int[]){1 + round % 41, 32, 32, 1}, 4));
    OK(TfLiteInterpreterAllocateTensors(lasting));
    OK(TfLiteInterpreterInvoke(lasting));
    for (int run = 0; run < 100; ++run) OK(TfLiteInterpreterInvoke(small));
  }
  TfLiteInterpreterDelete(small);
  TfLiteInterpreterDelete(lasting);
}

static void Additions(void) {
  CHECK(strstr(reported, "rank 2 is needed") && strstr(TfLiteVersion(), "tailor"));
  CHECK(!TfLiteModelCreateFromFile("missing.tflite") && strstr(TailorLastError(), "missing.tflite"));
  CHECK(!TfLiteModelCreate("<html></html>", 13) && !TfLiteModelCreate(NULL, 0) && !TfLiteInterpreterCreate(NULL, NULL));

  TfLiteInterpreter* interpreter = Load("sum.tflite", NULL);
  CHECK(TfLiteInterpreterAllocateTensors(interpreter) == kTfLiteUnresolvedOps && strstr(TailorLastError(), "Sum"));
  CHECK(!TfLiteInterpreterGetInputTensor(interpreter, 1) && !TfLiteInterpreterGetOutputTensor(interpreter, -1));
  TfLiteInterpreterDelete(interpreter);

  TfLiteInterpreterOptions* options = NewOptions();
  TailorOpRegistry* registry = TailorInterpreterOptionsGetOpRegistry(options);
  OK(registry->add(registry, &(TailorOp){TAILOR_OP_VERSION, "Sum", "not today", KeepShape, Refuse, NULL}));
  interpreter = Load("sum.tflite", options);
  OK(TfLiteInterpreterAllocateTensors(interpreter));
  CHECK(TfLiteInterpreterInvoke(interpreter) == kTfLiteError && strstr(reported, "not today"));
  TfLiteInterpreterDelete(interpreter);

  TfLiteInterpreterOptionsAddBuiltinOp(options = NewOptions(), kTfLiteBuiltinAdd, &kSum, 1, 99);
  CHECK(!Load("chain.tflite", options) && strstr(reported, "ADD cannot be replaced"));
  void* foreign[8] = {0};
  TfLiteInterpreterOptionsAddDelegate(options = NewOptions(), (TfLiteDelegate*)foreign);
  CHECK(!Load("chain.tflite", options) && strstr(reported, "delegates"));

  interpreter = Load("countdown.tflite", NULL);
  OK(TfLiteInterpreterAllocateTensors(interpreter));
  TfLiteInterpreterGetInputTensor(interpreter, 0)->data.f[0] = INFINITY;
  pthread_t thread;
  pthread_create(&thread, NULL, Cancel, interpreter);
  CHECK(TfLiteInterpreterInvoke(interpreter) == kTfLiteCancelled);
  stopped = true;
  pthread_join(thread, NULL);
  TfLiteInterpreterGetInputTensor(interpreter, 0)->data.f[0] = 3;
  OK(TfLiteInterpreterInvoke(interpreter));
  TfLiteInterpreterDelete(interpreter);

  registry = TailorInterpreterOptionsGetOpRegistry(options = NewOptions());
  CHECK(registry->add(registry, &(TailorOp){TAILOR_OP_VERSION + 1, "Sum", "", KeepShape, Refuse}) == kTfLiteError);
  CHECK(!Load("sum.tflite", options) && strstr(reported, "version"));

  // Its output is a constant, and so is what its signature calls an input.
  interpreter = Load("constant.tflite", NewOptions());
  OK(TfLiteInterpreterAllocateTensors(interpreter));
  TfLiteTensor* constant = (TfLiteTensor*)TfLiteInterpreterGetOutputTensor(interpreter, 0);
  CHECK(TfLiteTensorCopyFromBuffer(constant, &(float){1}, sizeof(float)) == kTfLiteError);
  CHECK(strstr(reported, "constant") && constant->data.f[0] == 7);
  TfLiteSignatureRunner* runner = TfLiteInterpreterGetSignatureRunner(interpreter, NULL);
  CHECK(!TfLiteSignatureRunnerGetInputTensor(runner, TfLiteSignatureRunnerGetInputName(runner, 0)));
  TfLiteSignatureRunnerDelete(runner);
  TfLiteInterpreterDelete(interpreter);

  interpreter = Load("strings.tflite", NULL);
  OK(TfLiteInterpreterAllocateTensors(interpreter));
  const int32_t packed[] = {1, 12, 16, 0x64636261};
  OK(TfLiteTensorCopyFromBuffer(TfLiteInterpreterGetInputTensor(interpreter, 0), packed, sizeof(packed)));
  OK(TfLiteInterpreterInvoke(interpreter));
  CHECK(!memcmp(TfLiteTensorData(TfLiteInterpreterGetOutputTensor(interpreter, 0)), packed, sizeof(packed)));
  TfLiteInterpreterDelete(interpreter);
}
#endif

int main(void) {
  Resizing();
  Quantized();
  Variables();
  Signatures();
  Registration();
#ifdef TAILOR
  Additions();
  LongLife();
#endif
  return 0;
}
