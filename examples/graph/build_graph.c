// Builds y = relu(x * w) and its gradient, lists the graph, runs it, and saves it as a model.
//
//   ./configure --yes --graph && tools/bazel build //:c_library
//   cc examples/graph/build_graph.c -Ibazel-bin/c_library/include -Lbazel-bin/c_library/lib -ltensorflowlite_c
//   LD_LIBRARY_PATH=bazel-bin/c_library/lib ./a.out layer.tflite
#include <stdio.h>
#include <stdlib.h>

#include "tensorflow/c/c_api.h"

static TF_Status* status;

static void Check(void) {
  if (TF_GetCode(status) == TF_OK) return;
  fprintf(stderr, "%s\n", TF_Message(status));
  exit(1);
}

static TF_Output Finish(TF_OperationDescription* description) {
  const TF_Output output = {TF_FinishOperation(description, status), 0};
  Check();
  return output;
}

static void Print(const char* name, TF_Tensor* tensor) {
  printf("%s =", name);
  for (int64_t i = 0; i < TF_TensorElementCount(tensor); ++i) printf(" %g", ((float*)TF_TensorData(tensor))[i]);
  printf("\n");
}

int main(int argc, char** argv) {
  status = TF_NewStatus();
  TF_Graph* graph = TF_NewGraph();

  TF_OperationDescription* description = TF_NewOperation(graph, "Placeholder", "x");
  TF_SetAttrType(description, "dtype", TF_FLOAT);
  TF_SetAttrShape(description, "shape", (int64_t[]){-1, 2}, 2);
  TF_Output x = Finish(description);

  float weights[] = {1, -1, 2, 0.5f};
  TF_Tensor* value = TF_NewTensor(TF_FLOAT, (int64_t[]){2, 2}, 2, weights, sizeof weights, NULL, NULL);
  description = TF_NewOperation(graph, "Const", "w");
  TF_SetAttrType(description, "dtype", TF_FLOAT);
  TF_SetAttrTensor(description, "value", value, status);
  TF_DeleteTensor(value);
  TF_Output w = Finish(description);

  description = TF_NewOperation(graph, "MatMul", "product");
  TF_AddInput(description, x);
  TF_AddInput(description, w);
  const TF_Output product = Finish(description);

  description = TF_NewOperation(graph, "Relu", "y");
  TF_AddInput(description, product);
  TF_Output fetches[2] = {Finish(description)};

  size_t position = 0;
  for (TF_Operation* operation; (operation = TF_GraphNextOperation(graph, &position));) {
    printf("%s: %s, read by %d\n", TF_OperationName(operation), TF_OperationOpType(operation),
           TF_OperationOutputNumConsumers((TF_Output){operation, 0}));
  }

  TF_AddGradients(graph, &fetches[0], 1, &w, 1, NULL, status, &fetches[1]);
  Check();

  TF_SessionOptions* options = TF_NewSessionOptions();
  TF_Session* session = TF_NewSession(graph, options, status);
  float row[] = {3, 4};
  TF_Tensor *feed = TF_NewTensor(TF_FLOAT, (int64_t[]){1, 2}, 2, row, sizeof row, NULL, NULL), *results[2];
  TF_SessionRun(session, NULL, &x, &feed, 1, fetches, results, 2, NULL, 0, NULL, status);
  Check();
  Print("y", results[0]);
  Print("dy/dw", results[1]);

  if (argc > 1) {
    TF_Function* layer = TF_GraphToFunction(graph, "layer", 0, -1, NULL, 1, &x, 1, fetches, NULL, NULL, NULL, status);
    Check();
    TF_Buffer* model = TF_NewBuffer();
    TailorFunctionsToModel((const TF_Function*[]){layer}, 1, model, status);
    Check();
    FILE* file = fopen(argv[1], "wb");
    if (!file || fwrite(model->data, 1, model->length, file) != model->length || fclose(file))
      return perror(argv[1]), 1;
    TF_DeleteBuffer(model);
    TF_DeleteFunction(layer);
  }

  TF_DeleteTensor(feed);
  TF_DeleteTensor(results[0]);
  TF_DeleteTensor(results[1]);
  TF_DeleteSession(session, status);
  TF_DeleteSessionOptions(options);
  TF_DeleteGraph(graph);
  TF_DeleteStatus(status);
  return 0;
}
