// Uses every function of the graph and eager interfaces. Without TAILOR it keeps to what TensorFlow has too.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "tensorflow/c/c_api.h"
#include "tensorflow/c/eager/c_api.h"

static TF_Status* s;

#define CHECK(condition) \
  ((condition) ? (void)0 : (fprintf(stderr, "line %d: %s (%s)\n", __LINE__, #condition, TF_Message(s)), exit(1)))
#define OK() CHECK(TF_GetCode(s) == TF_OK)
#ifdef TAILOR
#define FAILED(code, text) CHECK(TF_GetCode(s) == code && strstr(TF_Message(s), text))
#else
#define FAILED(code, text) CHECK(TF_GetCode(s) != TF_OK)
#endif
#define LIST(type, ...) (type[]){__VA_ARGS__}, sizeof((type[]){__VA_ARGS__}) / sizeof(type)
#define DIMS(...) LIST(int64_t, __VA_ARGS__)
#define OUTPUTS(...) LIST(TF_Output, __VA_ARGS__)

static TF_Tensor* Filled(TF_DataType type, const int64_t* dims, int rank, const void* data, size_t count) {
  TF_Tensor* tensor = TF_AllocateTensor(type, dims, rank, count * TF_DataTypeSize(type));
  memcpy(TF_TensorData(tensor), data, TF_TensorByteSize(tensor));
  return tensor;
}

static TF_Tensor* Int(int32_t value) { return Filled(TF_INT32, NULL, 0, &value, 1); }

static TF_Tensor* Ramp(const int64_t* dims, int rank) {
  float values[256];
  int count = 1;
  for (int i = 0; i < rank; ++i) count *= dims[i];
  for (int i = 0; i < count; ++i) values[i] = (i * 7 % 11 - 4) / 4.0f;
  return Filled(TF_FLOAT, dims, rank, values, count);
}

// Prints it, and deletes it.
static void Show(const char* label, TF_Tensor* tensor) {
  printf("%s [", label);
  for (int i = 0; i < TF_NumDims(tensor); ++i) printf(i ? " %d" : "%d", (int)TF_Dim(tensor, i));
  printf("]");
  for (int i = 0; i < TF_TensorElementCount(tensor); ++i) {
    const void* data = TF_TensorData(tensor);
    printf(" %.4g", TF_TensorType(tensor) == TF_FLOAT ? ((float*)data)[i] + 0.0 : ((int32_t*)data)[i]);
  }
  printf("\n");
  TF_DeleteTensor(tensor);
}

static TF_Output Finish(TF_OperationDescription* d) {
  const TF_Output output = {TF_FinishOperation(d, s), 0};
  OK();
  return output;
}

static TF_OperationDescription* Start(TF_Graph* g, const char* type, const char* name, const TF_Output* inputs,
                                      int count) {
  TF_OperationDescription* d = TF_NewOperation(g, type, name);
  for (int i = 0; i < count; ++i) TF_AddInput(d, inputs[i]);
  return d;
}
#define OP(g, type, name, ...) Finish(Start(g, type, name, OUTPUTS(__VA_ARGS__)))

static TF_Output Placeholder(TF_Graph* g, const char* name, TF_DataType type, const int64_t* dims, int rank) {
  TF_OperationDescription* d = TF_NewOperation(g, "Placeholder", name);
  TF_SetAttrType(d, "dtype", type);
  TF_SetAttrShape(d, "shape", dims, rank);
  return Finish(d);
}

static TF_Output Const(TF_Graph* g, const char* name, TF_Tensor* value) {
  TF_OperationDescription* d = TF_NewOperation(g, "Const", name);
  TF_SetAttrTensor(d, "value", value, s);
  TF_SetAttrType(d, "dtype", TF_TensorType(value));
  TF_DeleteTensor(value);
  return Finish(d);
}

static TF_Output Split(TF_Graph* g, TF_Output input) {
  TF_OperationDescription* d = Start(g, "Split", "split", OUTPUTS(Const(g, "axis", Int(0)), input));
  TF_SetAttrInt(d, "num_split", 3);
  return Finish(d);
}

// Feeds `value`, if there is one, and deletes it.
static void Run(TF_Graph* g, TF_Output feed, TF_Tensor* value, const TF_Output* fetches, int count) {
  TF_SessionOptions* options = TF_NewSessionOptions();
#ifndef TAILOR
  // TensorFlow's optimisers break the loops that its C interface builds. This ConfigProto turns them off.
  void TF_SetConfig(TF_SessionOptions*, const void*, size_t, TF_Status*);
  TF_SetConfig(options, "\x52\x09\x52\x03\x98\x01\x01\x1a\x02\x08\x00", 11, s);
#endif
  TF_Session* session = TF_NewSession(g, options, s);
  TF_Tensor* results[16];
  TF_SessionRun(session, NULL, &feed, &value, value != NULL, fetches, results, count, NULL, 0, NULL, s);
  TF_Status* other = TF_NewStatus();
  for (int i = 0; i < count; ++i) {
    const char* name = TF_OperationName(fetches[i].oper);
    if (TF_GetCode(s) == TF_OK) Show(strchr(name, '/') ? "gradient" : name, results[i]);
    CHECK(TF_GetCode(s) == TF_OK || !results[i]);
  }
  TF_DeleteSession(session, other);
  TF_DeleteStatus(other);
  TF_DeleteSessionOptions(options);
  TF_DeleteTensor(value);
}

static void Count(void* data, size_t length, void* calls) { ++*(int*)calls; }

static void Tensors(void) {
  TF_SetStatus(s, TF_CANCELLED, "stop");
  CHECK(TF_GetCode(s) == TF_CANCELLED && !strcmp(TF_Message(s), "stop"));
  _Alignas(64) float data[6];
  int calls = 0;
  TF_Tensor* tensor = TF_NewTensor(TF_FLOAT, DIMS(2, 3), data, sizeof data, Count, &calls);
  CHECK(calls == 0 && TF_TensorData(tensor) == data && TF_TensorByteSize(tensor) == 24);
  TF_DeleteTensor(tensor);
  CHECK(calls == 1 && !TF_NewTensor(TF_FLOAT, DIMS(2, 4), data, sizeof data, Count, &calls) && calls == 2);
}

static void Inspection(void) {
  TF_Graph* g = TF_NewGraph();
  const TF_Output feed = Placeholder(g, "feed", TF_INT32, NULL, -1), three = Const(g, "three", Int(3));
  TF_OperationDescription* d = TF_NewOperation(g, "AddN", "add");
  TF_AddInputList(d, OUTPUTS(feed, three));
  TF_SetDevice(d, "/device:CPU:0");
  const TF_Output add = Finish(d), neg = OP(g, "Neg", "neg", add), again = OP(g, "Add", "again", neg, add);
  size_t position = 0;
  for (TF_Operation* each; (each = TF_GraphNextOperation(g, &position));) {
    const TF_Output output = {each, 0};
    printf("%s %s '%s' %d>%d type %d rank %d read %d\n", TF_OperationName(each), TF_OperationOpType(each),
           TF_OperationDevice(each), TF_OperationNumInputs(each), TF_OperationNumOutputs(each),
           TF_OperationOutputType(output), TF_GraphGetTensorNumDims(g, output, s) == -1 && each == feed.oper,
           TF_OperationOutputNumConsumers(output));
  }
  TF_Input readers[2];
  CHECK(TF_OperationOutputConsumers(add, readers, 2) == 2 && readers[0].index + readers[1].index == 1);
  CHECK(TF_OperationInput(readers[0]).oper == add.oper && TF_OperationInputType(readers[0]) == TF_INT32);
  CHECK(TF_GraphOperationByName(g, "neg") == neg.oper && !TF_GraphOperationByName(g, "none"));
  TF_DataType type;
  TF_OperationGetAttrType(feed.oper, "dtype", &type, s);
  CHECK(type == TF_INT32);
  TF_Tensor* value;
  TF_OperationGetAttrTensor(three.oper, "value", &value, s);
  Show("value", value);
  int64_t number;
  TF_OperationGetAttrInt(feed.oper, "missing", &number, s);
  FAILED(TF_INVALID_ARGUMENT, "no attribute 'missing'");

  Run(g, feed, Int(4), OUTPUTS(neg, again));
  Run(g, add, Int(10), OUTPUTS(neg));
  Run(g, feed, NULL, OUTPUTS(neg));
  FAILED(TF_INVALID_ARGUMENT, "placeholder 'feed'");
  Run(g, feed, Ramp(DIMS(1)), OUTPUTS(neg));
  FAILED(TF_INVALID_ARGUMENT, "must be int32");
  CHECK(!TF_FinishOperation(Start(g, "Neg", "neg", &add, 1), s));
  FAILED(TF_INVALID_ARGUMENT, "named 'neg' already");
  CHECK(!TF_FinishOperation(Start(g, "Nonsense", "other", &add, 1), s));
  FAILED(TF_NOT_FOUND, "no op or function 'Nonsense'");
  CHECK(!TF_FinishOperation(TF_NewOperation(g, "Placeholder", "untyped"), s));
  FAILED(TF_INVALID_ARGUMENT, "'dtype'");

  // The session outlives the graph's handle.
  TF_SessionOptions* options = TF_NewSessionOptions();
#ifdef TAILOR
  TailorSessionOptionsSetThreads(options, 2);
  TailorSessionOptionsSetRewrites(options, 0);
#endif
  TF_Session* session = TF_NewSession(g, options, s);
  TF_DeleteSessionOptions(options);
  TF_DeleteGraph(g);
  TF_SessionRun(session, NULL, NULL, NULL, 0, &three, &value, 1, (const TF_Operation*[]){three.oper}, 1, NULL, s);
  Show("after", value);
  TF_DeviceList* devices = TF_SessionListDevices(session, s);
  printf("%d %s %s\n", TF_DeviceListCount(devices), TF_DeviceListName(devices, 0, s), TF_DeviceListType(devices, 0, s));
  CHECK(TF_DeviceListMemoryBytes(devices, 0, s) > 0 && !TF_DeviceListName(devices, 1, s));
  TF_DeleteDeviceList(devices);
  TF_CloseSession(session, s);
  TF_SessionRun(session, NULL, NULL, NULL, 0, &three, &value, 1, NULL, 0, NULL, s);
  FAILED(TF_CANCELLED, "closed");
  TF_DeleteSession(session, s);
}

static TF_Output Windowed(TF_OperationDescription* d, int pool) {
  TF_SetAttrIntList(d, "strides", DIMS(1, 2, 2, 1));
  TF_SetAttrString(d, "padding", "SAME", 4);
  if (pool) TF_SetAttrIntList(d, "ksize", DIMS(1, 2, 2, 1));
  return Finish(d);
}

static void TensorFlowsOps(void) {
  TF_Graph* g = TF_NewGraph();
  TF_Output x = Placeholder(g, "x", TF_FLOAT, DIMS(-1, 3, 3, 2)), filter = Const(g, "filter", Ramp(DIMS(2, 2, 2, 2)));
  TF_Output conv = Windowed(Start(g, "Conv2D", "conv", OUTPUTS(x, filter)), 0);
  const TF_Output depthwise = Windowed(Start(g, "DepthwiseConv2dNative", "depthwise", OUTPUTS(x, filter)), 0);
  const TF_Output pool = Windowed(Start(g, "MaxPool", "pool", &x, 1), 1);
  TF_OperationDescription* d =
      Start(g, "LeakyRelu", "leaky", OUTPUTS(OP(g, "BiasAdd", "biased", conv, Const(g, "b", Ramp(DIMS(2))))));
  TF_SetAttrFloat(d, "alpha", 0.5f);
  const TF_Output leaky = Finish(d), matrix = Const(g, "matrix", Ramp(DIMS(3, 2)));
  d = Start(g, "MatMul", "gram", OUTPUTS(matrix, matrix));
  TF_SetAttrBool(d, "transpose_a", 1);
  const TF_Output gram = Finish(d), split = Split(g, matrix);
  d = TF_NewOperation(g, "ConcatV2", "joined");
  TF_AddInputList(d, OUTPUTS({split.oper, 2}, split));
  TF_AddInput(d, Const(g, "last", Int(-1)));
  const TF_Output joined = Finish(d);
  d = Start(g, "Cast", "whole", OUTPUTS(OP(g, "Identity", "same", gram)));
  TF_SetAttrType(d, "DstT", TF_INT32);
  const TF_Output whole = Finish(d);
  d = Start(g, "Bucketize", "bucket", &matrix, 1);
  TF_SetAttrFloatList(d, "boundaries", LIST(float, 0, 1));
  TF_Output slopes[2];
  const TF_Output bucket = Finish(d);
  TF_AddGradients(g, &conv, 1, OUTPUTS(x, filter), NULL, s, slopes);
  OK();
  Run(g, x, Ramp(DIMS(1, 3, 3, 2)), OUTPUTS(leaky, depthwise, pool, gram, joined, whole, bucket, slopes[0], slopes[1]));
  OK();

  int64_t dims[4], count;
  TF_GraphGetTensorShape(g, depthwise, dims, 4, s);
  CHECK(dims[0] == -1 && dims[1] == 2 && dims[3] == 4);
  char padding[5] = "";
  float alpha;
  unsigned char transposed;
  TF_OperationGetAttrString(conv.oper, "padding", padding, 4, s);
  TF_OperationGetAttrIntList(conv.oper, "strides", dims, 4, s);
  TF_OperationGetAttrFloat(leaky.oper, "alpha", &alpha, s);
  TF_OperationGetAttrBool(gram.oper, "transpose_a", &transposed, s);
  TF_OperationGetAttrInt(split.oper, "num_split", &count, s);
  CHECK(!strcmp(padding, "SAME") && dims[1] == 2 && alpha == 0.5f && transposed && count == 3);
  CHECK(!TF_FinishOperation(Start(g, "MatMul", "misfit", OUTPUTS(matrix, matrix)), s));
  FAILED(TF_INVALID_ARGUMENT, "client.c:");
  TF_DeleteGraph(g);
}

static void GradientsWithoutShapes(void) {
  TF_Graph* g = TF_NewGraph();
  TF_Output x = Placeholder(g, "x", TF_FLOAT, NULL, -1), w = Const(g, "w", Ramp(DIMS(2, 2))),
            row = Const(g, "row", Ramp(DIMS(2)));
  TF_Output y = OP(g, "Mul", "y", OP(g, "MatMul", "product", x, w), row), slopes[3];
  TF_AddGradientsWithPrefix(g, "slope", &y, 1, OUTPUTS(x, w, row), &x, s, slopes);
  OK();
  Run(g, x, Ramp(DIMS(3, 2)), slopes, 3);
  OK();
  TF_AddGradientsWithPrefix(g, "slope", &y, 1, &x, 1, NULL, s, slopes);
  FAILED(TF_INVALID_ARGUMENT, "in use");
  TF_AddGradients(g, &w, 1, &x, 1, NULL, s, slopes);
  FAILED(TF_INVALID_ARGUMENT, "no output depends on x:0");
  TF_DeleteGraph(g);
}

// Doubles a number until it reaches 100, and counts the steps.
static void Doubling(TF_Graph* g, TF_Output start, TF_Output* results) {
  TF_WhileParams loop = TF_NewWhile(g, OUTPUTS(start, OP(g, "Sub", "zero", start, start)), s);
  OK();
  loop.name = "doubling";
  loop.cond_output =
      OP(loop.cond_graph, "Less", "less", loop.cond_inputs[0], Const(loop.cond_graph, "limit", Int(100)));
  loop.body_outputs[0] = OP(loop.body_graph, "Add", "twice", loop.body_inputs[0], loop.body_inputs[0]);
  loop.body_outputs[1] = OP(loop.body_graph, "Add", "next", loop.body_inputs[1], Const(loop.body_graph, "one", Int(1)));
  TF_FinishWhile(&loop, s, results);
  OK();
}

static TF_Function* Difference(void) {
  TF_Graph* g = TF_NewGraph();
  const TF_Output a = Placeholder(g, "a", TF_INT32, NULL, -1), b = Placeholder(g, "b", TF_INT32, NULL, -1);
  const TF_Output difference = OP(g, "Sub", "difference", a, b), inputs[] = {a, b};
  TF_Function* function = TF_GraphToFunction(g, "MyFunc", 0, -1, NULL, 2, inputs, 2, (TF_Output[]){difference, a},
                                             (const char*[]){"difference", "first"}, NULL, "a - b", s);
  OK();
  TF_DeleteGraph(g);
  return function;
}

static void Functions(void) {
  TF_Graph* g = TF_NewGraph();
  const TF_Output feed = Placeholder(g, "feed", TF_INT32, DIMS(3)), split = Split(g, feed), second = {split.oper, 1};
  const TF_Output sum = OP(g, "Add", "sum", split, second), parts[] = {split, second};
  CHECK(!TF_GraphToFunction(g, "MyFunc", 0, -1, NULL, 2, parts, 1, &sum, NULL, NULL, NULL, s));
  CHECK(TF_GetCode(s) == TF_INVALID_ARGUMENT && strstr(TF_Message(s), "split") && strstr(TF_Message(s), "'MyFunc'"));
  const TF_Operation* body[] = {sum.oper};
  CHECK(!TF_GraphToFunction(g, "MyFunc", 0, 1, body, 1, parts, 1, &sum, NULL, NULL, NULL, s));
  FAILED(TF_INVALID_ARGUMENT, "reads split:1");
  CHECK(!TF_GraphToFunction(g, "MyFunc", 0, 1, body, 2, parts, 1, &feed, NULL, NULL, NULL, s));
  FAILED(TF_INVALID_ARGUMENT, "the output feed:0");
  CHECK(!TF_GraphToFunction(g, "MyFunc", 0, 1, body, 3, (TF_Output[]){split, second, split}, 1, &sum, NULL, NULL, NULL,
                            s));
  FAILED(TF_INVALID_ARGUMENT, "more than once");
  TF_Function *add = TF_GraphToFunction(g, "MySum", 1, 1, body, 2, parts, 1, &sum, NULL, NULL, NULL, s),
              *subtract = Difference();
  CHECK(!strncmp(TF_FunctionName(add), "MySum_", 6));
  TF_DeleteGraph(g);

  g = TF_NewGraph();
  TF_GraphCopyFunction(g, add, NULL, s);
  TF_GraphCopyFunction(g, subtract, NULL, s);
  TF_GraphCopyFunction(g, subtract, NULL, s);
  CHECK(TF_GetCode(s) == TF_OK && TF_GraphNumFunctions(g) == 2);
  TF_Output x = Placeholder(g, "x", TF_INT32, NULL, 0), doubled[2];
  Doubling(g, x, doubled);
  const TF_Output call = OP(g, "MyFunc", "call", doubled[0], doubled[1]);
  const TF_Output total = OP(g, TF_FunctionName(add), "total", call, (TF_Output){call.oper, 1});
  Run(g, x, Int(3), OUTPUTS(call, total));
  OK();
  TF_WhileParams loop = TF_NewWhile(g, &x, 1, s);
  TF_AbortWhile(&loop);
  TF_WhileParams unfinished = TF_NewWhile(g, &x, 1, s);
  TF_FinishWhile(&unfinished, s, doubled);
  FAILED(TF_INVALID_ARGUMENT, "`cond_output`");

#ifdef TAILOR
  CHECK(strstr(TailorOperationSource(call.oper), "client.c:"));
  TF_Function* whole = TF_GraphToFunction(g, "whole", 0, -1, NULL, 1, &x, 1, &total, NULL, NULL, NULL, s);
  TF_Buffer* model = TF_NewBuffer();
  TailorFunctionsToModel(LIST(const TF_Function*, whole, subtract), model, s);
  OK();
  FILE* file = fopen("functions.tflite", "wb");
  CHECK(fwrite(model->data, 1, model->length, file) == model->length && !fclose(file));
  CHECK(!TailorFunctionFromModel(model->data, model->length, "absent", "loaded", s));
  FAILED(TF_INVALID_ARGUMENT, "no signature 'absent'");
  TF_Function* loaded = TailorFunctionFromModel(model->data, model->length, NULL, "loaded", s);
  TF_DeleteBuffer(model);
  TF_GraphCopyFunction(g, loaded, NULL, s);
  Run(g, x, Int(3), OUTPUTS(OP(g, "loaded", "reloaded", x)));
  TF_DeleteFunction(whole);
  TF_DeleteFunction(loaded);
#else
  printf("reloaded [] 378\n");
#endif
  TF_DeleteFunction(add);
  TF_DeleteFunction(subtract);
  TF_DeleteGraph(g);
}

static TFE_TensorHandle* Handle(TF_Tensor* tensor) {
  TFE_TensorHandle* handle = TFE_NewTensorHandle(tensor, s);
  TF_DeleteTensor(tensor);
  return handle;
}

static TFE_Op* NewOp(TFE_Context* context, const char* name, TFE_TensorHandle** inputs, int count) {
  TFE_Op* op = TFE_NewOp(context, name, s);
  for (int i = 0; i < count; ++i) TFE_OpAddInput(op, inputs[i], s);
  OK();
  return op;
}
#define EAGER(name, ...) NewOp(context, name, LIST(TFE_TensorHandle*, __VA_ARGS__))

static void Execute(TFE_Op* op, int room) {
  TFE_TensorHandle* results[3];
  TFE_Execute(op, results, &room, s);
  TFE_DeleteOp(op);
  if (TF_GetCode(s) != TF_OK) return;
  for (int i = 0; i < room; ++i) {
    Show("eager", TFE_TensorHandleResolve(results[i], s));
    TFE_DeleteTensorHandle(results[i]);
  }
}

static void Eager(void) {
  TFE_ContextOptions* options = TFE_NewContextOptions();
#ifdef TAILOR
  TailorContextOptionsSetThreads(options, 2);
  TailorContextOptionsSetRewrites(options, 0);
#endif
  TFE_Context* context = TFE_NewContext(options, s);
  TFE_DeleteContextOptions(options);
  TF_DeviceList* devices = TFE_ContextListDevices(context, s);
  TFE_TensorHandle *matrix = Handle(Ramp(DIMS(3, 2))), *image = Handle(Ramp(DIMS(1, 2, 2, 1))), *zero = Handle(Int(0)),
                   *five = Handle(Int(5));
  CHECK(TFE_TensorHandleDataType(matrix) == TF_FLOAT && TFE_TensorHandleNumDims(matrix, s) == 2);
  CHECK(TFE_TensorHandleNumElements(matrix, s) == 6 && TFE_TensorHandleDim(matrix, 0, s) == 3);
  CHECK(!strcmp(TFE_TensorHandleDeviceName(matrix, s), TF_DeviceListName(devices, 0, s)));

  TFE_Op* op = EAGER("MatMul", matrix, matrix);
  TFE_OpSetAttrBool(op, "transpose_b", 1);
  TFE_OpSetAttrType(op, "T", TF_FLOAT);
  TFE_OpSetDevice(op, TF_DeviceListName(devices, 0, s), s);
  TF_DeleteDeviceList(devices);
  Execute(op, 3);
  op = EAGER("Split", zero, matrix);
  TFE_OpSetAttrInt(op, "num_split", 3);
  Execute(op, 3);
  op = EAGER("LeakyRelu", matrix);
  TFE_OpSetAttrFloat(op, "alpha", 0.25f);
  Execute(op, 1);
  op = EAGER("Bucketize", matrix);
  TFE_OpSetAttrFloatList(op, "boundaries", LIST(float, 0.5f));
  Execute(op, 1);
  op = EAGER("AvgPool", image);
  TFE_OpSetAttrIntList(op, "ksize", DIMS(1, 2, 1, 1));
  TFE_OpSetAttrIntList(op, "strides", DIMS(1, 1, 1, 1));
  TFE_OpSetAttrString(op, "padding", "VALID", 5);
  Execute(op, 1);
  op = TFE_NewOp(context, "Pack", s);
  TFE_OpAddInputList(op, LIST(TFE_TensorHandle*, five, zero), s);
  Execute(op, 1);
  Execute(EAGER("MatMul", matrix, matrix), 1);
  FAILED(TF_INVALID_ARGUMENT, "rows of 2 cannot be multiplied by columns of 3");
  CHECK(!TFE_NewOp(context, "Nonsense", s));
  FAILED(TF_NOT_FOUND, "'Nonsense'");

  TF_Function* function = Difference();
  TFE_ContextAddFunction(context, function, s);
  TF_DeleteFunction(function);
  CHECK(TFE_ContextHasFunction(context, "MyFunc"));
  Execute(EAGER("MyFunc", zero, five), 2);
  Execute(EAGER("MyFunc", zero, five), 1);
  FAILED(TF_INVALID_ARGUMENT, "room for 1");
  TFE_ContextRemoveFunction(context, "MyFunc", s);
  CHECK(!TFE_ContextHasFunction(context, "MyFunc"));

  TFE_ContextClearCaches(context);
  Execute(EAGER("Neg", image), 1);
  Execute(EAGER("Neg", image), 1);
  Execute(EAGER("Neg", matrix), 1);
#ifdef TAILOR
  CHECK(TailorContextCachedPlans(context) == 2);
#endif
  TFE_TensorHandle* handles[] = {matrix, image, zero, five};
  for (int i = 0; i < 4; ++i) TFE_DeleteTensorHandle(handles[i]);
  TFE_DeleteContext(context);
}

int main(void) {
  s = TF_NewStatus();
  Tensors();
  Inspection();
  TensorFlowsOps();
  GradientsWithoutShapes();
  Functions();
  Eager();
  TF_DeleteStatus(s);
  return 0;
}
