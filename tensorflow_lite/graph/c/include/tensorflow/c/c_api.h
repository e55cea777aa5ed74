// Graphs, functions, gradients and sessions, with the names, signatures and ownership rules of TensorFlow's C
// interface. Names that start with Tailor are ours. Any object but a status or a description may be shared between
// threads.
#pragma once

#include "tensorflow/c/tf_status.h"
#include "tensorflow/c/tf_tensor.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct TF_Graph TF_Graph;
typedef struct TF_Operation TF_Operation;  // belongs to its graph
typedef struct TF_OperationDescription TF_OperationDescription;

typedef struct TF_Input {
  TF_Operation* oper;
  int index;
} TF_Input;

typedef struct TF_Output {
  TF_Operation* oper;
  int index;
} TF_Output;

TF_CAPI_EXPORT TF_Graph* TF_NewGraph(void);
// It lasts until its sessions are deleted too.
TF_CAPI_EXPORT void TF_DeleteGraph(TF_Graph* graph);

// Building. `op_type` is TensorFlow's name for an op, the file format's, or that of a function in the graph.
// The setters copy their arguments, and TF_FinishOperation reports their errors.

TF_CAPI_EXPORT TF_OperationDescription* TF_NewOperation(TF_Graph* graph, const char* op_type, const char* name);
// The same, but errors will show this place in the source.
TF_CAPI_EXPORT TF_OperationDescription* TailorNewOperationAt(TF_Graph* graph, const char* op_type, const char* name,
                                                             const char* file, int line);
#define TF_NewOperation(graph, op_type, name) TailorNewOperationAt(graph, op_type, name, __FILE__, __LINE__)

TF_CAPI_EXPORT void TF_SetDevice(TF_OperationDescription* description, const char* device);
TF_CAPI_EXPORT void TF_AddInput(TF_OperationDescription* description, TF_Output input);
TF_CAPI_EXPORT void TF_AddInputList(TF_OperationDescription* description, const TF_Output* inputs, int count);
TF_CAPI_EXPORT void TF_SetAttrString(TF_OperationDescription* description, const char* name, const void* value,
                                     size_t length);
TF_CAPI_EXPORT void TF_SetAttrInt(TF_OperationDescription* description, const char* name, int64_t value);
TF_CAPI_EXPORT void TF_SetAttrIntList(TF_OperationDescription* description, const char* name, const int64_t* values,
                                      int count);
TF_CAPI_EXPORT void TF_SetAttrFloat(TF_OperationDescription* description, const char* name, float value);
TF_CAPI_EXPORT void TF_SetAttrFloatList(TF_OperationDescription* description, const char* name, const float* values,
                                        int count);
TF_CAPI_EXPORT void TF_SetAttrBool(TF_OperationDescription* description, const char* name, unsigned char value);
TF_CAPI_EXPORT void TF_SetAttrType(TF_OperationDescription* description, const char* name, TF_DataType value);
// -1 leaves a dimension free, or as `num_dims` the rank.
TF_CAPI_EXPORT void TF_SetAttrShape(TF_OperationDescription* description, const char* name, const int64_t* dims,
                                    int num_dims);
TF_CAPI_EXPORT void TF_SetAttrTensor(TF_OperationDescription* description, const char* name, TF_Tensor* value,
                                     TF_Status* status);
// Deletes the description. After an error it returns null, and the graph is unchanged.
TF_CAPI_EXPORT TF_Operation* TF_FinishOperation(TF_OperationDescription* description, TF_Status* status);

// Inspecting. Strings belong to the operation.

TF_CAPI_EXPORT TF_Operation* TF_GraphOperationByName(TF_Graph* graph, const char* name);
// Start with a position of zero. Null after the last.
TF_CAPI_EXPORT TF_Operation* TF_GraphNextOperation(TF_Graph* graph, size_t* position);
// -1 for a rank, or a dimension, that only a run can tell.
TF_CAPI_EXPORT int TF_GraphGetTensorNumDims(TF_Graph* graph, TF_Output output, TF_Status* status);
TF_CAPI_EXPORT void TF_GraphGetTensorShape(TF_Graph* graph, TF_Output output, int64_t* dims, int num_dims,
                                           TF_Status* status);

TF_CAPI_EXPORT const char* TF_OperationName(TF_Operation* operation);
TF_CAPI_EXPORT const char* TF_OperationOpType(TF_Operation* operation);
TF_CAPI_EXPORT const char* TF_OperationDevice(TF_Operation* operation);
TF_CAPI_EXPORT const char* TailorOperationSource(TF_Operation* operation);
TF_CAPI_EXPORT int TF_OperationNumOutputs(TF_Operation* operation);
TF_CAPI_EXPORT TF_DataType TF_OperationOutputType(TF_Output output);
TF_CAPI_EXPORT int TF_OperationNumInputs(TF_Operation* operation);
TF_CAPI_EXPORT TF_DataType TF_OperationInputType(TF_Input input);
TF_CAPI_EXPORT TF_Output TF_OperationInput(TF_Input input);
TF_CAPI_EXPORT int TF_OperationOutputNumConsumers(TF_Output output);
// Fills in up to `max_consumers`, and returns how many there are.
TF_CAPI_EXPORT int TF_OperationOutputConsumers(TF_Output output, TF_Input* consumers, int max_consumers);

// The attributes that were set.
TF_CAPI_EXPORT void TF_OperationGetAttrString(TF_Operation* operation, const char* name, void* value, size_t max_length,
                                              TF_Status* status);
TF_CAPI_EXPORT void TF_OperationGetAttrInt(TF_Operation* operation, const char* name, int64_t* value,
                                           TF_Status* status);
TF_CAPI_EXPORT void TF_OperationGetAttrIntList(TF_Operation* operation, const char* name, int64_t* values,
                                               int max_values, TF_Status* status);
TF_CAPI_EXPORT void TF_OperationGetAttrFloat(TF_Operation* operation, const char* name, float* value,
                                             TF_Status* status);
TF_CAPI_EXPORT void TF_OperationGetAttrBool(TF_Operation* operation, const char* name, unsigned char* value,
                                            TF_Status* status);
TF_CAPI_EXPORT void TF_OperationGetAttrType(TF_Operation* operation, const char* name, TF_DataType* value,
                                            TF_Status* status);
// The caller deletes the tensor.
TF_CAPI_EXPORT void TF_OperationGetAttrTensor(TF_Operation* operation, const char* name, TF_Tensor** value,
                                              TF_Status* status);

// Functions. One does not depend on the graph that it was made from.

typedef struct TF_Function TF_Function;
typedef struct TF_FunctionOptions TF_FunctionOptions;  // there are none

// With `num_opers` of -1, the body is every operation that is not an input, and each input must be its operation's only
// output. `output_names` and `description` may be null.
TF_CAPI_EXPORT TF_Function* TF_GraphToFunction(const TF_Graph* graph, const char* name,
                                               unsigned char append_hash_to_name, int num_opers,
                                               const TF_Operation* const* opers, int num_inputs,
                                               const TF_Output* inputs, int num_outputs, const TF_Output* outputs,
                                               const char* const* output_names, const TF_FunctionOptions* options,
                                               const char* description, TF_Status* status);
TF_CAPI_EXPORT const char* TF_FunctionName(TF_Function* function);
TF_CAPI_EXPORT void TF_DeleteFunction(TF_Function* function);
// Makes the function's name an op type of the graph. `gradient` must be null: calls are differentiated by their body.
TF_CAPI_EXPORT void TF_GraphCopyFunction(TF_Graph* graph, const TF_Function* function, const TF_Function* gradient,
                                         TF_Status* status);
TF_CAPI_EXPORT int TF_GraphNumFunctions(TF_Graph* graph);

// Fills an empty buffer with a .tflite file in which each function is a signature, the first being the main subgraph.
TF_CAPI_EXPORT void TailorFunctionsToModel(const TF_Function* const* functions, int count, TF_Buffer* model,
                                           TF_Status* status);
// The signature of that key, or with null the main subgraph, as a function called `name`. The bytes are copied.
TF_CAPI_EXPORT TF_Function* TailorFunctionFromModel(const void* model, size_t length, const char* signature_key,
                                                    const char* name, TF_Status* status);

// Loops. Build the condition and the body in their graphs, and set `cond_output`, `body_outputs` and `name`.

typedef struct TF_WhileParams {
  const int ninputs;
  TF_Graph* const cond_graph;
  const TF_Output* const cond_inputs;
  TF_Output cond_output;
  TF_Graph* const body_graph;
  const TF_Output* const body_inputs;
  TF_Output* const body_outputs;
  const char* name;
} TF_WhileParams;

// After success, exactly one of the other two must follow; either frees what the parameters hold.
TF_CAPI_EXPORT TF_WhileParams TF_NewWhile(TF_Graph* graph, TF_Output* inputs, int num_inputs, TF_Status* status);
TF_CAPI_EXPORT void TF_FinishWhile(const TF_WhileParams* parameters, TF_Status* status, TF_Output* outputs);
TF_CAPI_EXPORT void TF_AbortWhile(const TF_WhileParams* parameters);

// Adds operations for the gradient of the sum of `y` by each of `x`, and puts them in `dy`. `dx` holds the gradient by
// each of `y`, or is null for ones.
TF_CAPI_EXPORT void TF_AddGradients(TF_Graph* graph, TF_Output* y, int ny, TF_Output* x, int nx, TF_Output* dx,
                                    TF_Status* status, TF_Output* dy);
TF_CAPI_EXPORT void TF_AddGradientsWithPrefix(TF_Graph* graph, const char* prefix, TF_Output* y, int ny, TF_Output* x,
                                              int nx, TF_Output* dx, TF_Status* status, TF_Output* dy);

// Running.

typedef struct TF_SessionOptions TF_SessionOptions;
typedef struct TF_Session TF_Session;
typedef struct TF_DeviceList TF_DeviceList;

TF_CAPI_EXPORT TF_SessionOptions* TF_NewSessionOptions(void);
TF_CAPI_EXPORT void TF_DeleteSessionOptions(TF_SessionOptions* options);
// By default, one thread and rewrites on.
TF_CAPI_EXPORT void TailorSessionOptionsSetThreads(TF_SessionOptions* options, int threads);
TF_CAPI_EXPORT void TailorSessionOptionsSetRewrites(TF_SessionOptions* options, unsigned char enable);

// It sees operations that are added later too.
TF_CAPI_EXPORT TF_Session* TF_NewSession(TF_Graph* graph, const TF_SessionOptions* options, TF_Status* status);
TF_CAPI_EXPORT void TF_CloseSession(TF_Session* session, TF_Status* status);
TF_CAPI_EXPORT void TF_DeleteSession(TF_Session* session, TF_Status* status);
// Any output can be fed. The caller keeps `input_values`, and deletes `output_values`, which are null after an error.
// `run_options` and `run_metadata` are protocol buffers, and must be null or empty.
TF_CAPI_EXPORT void TF_SessionRun(TF_Session* session, const TF_Buffer* run_options, const TF_Output* inputs,
                                  TF_Tensor* const* input_values, int num_inputs, const TF_Output* outputs,
                                  TF_Tensor** output_values, int num_outputs, const TF_Operation* const* targets,
                                  int num_targets, TF_Buffer* run_metadata, TF_Status* status);

// The caller deletes the list.
TF_CAPI_EXPORT TF_DeviceList* TF_SessionListDevices(TF_Session* session, TF_Status* status);
TF_CAPI_EXPORT void TF_DeleteDeviceList(TF_DeviceList* list);
TF_CAPI_EXPORT int TF_DeviceListCount(const TF_DeviceList* list);
TF_CAPI_EXPORT const char* TF_DeviceListName(const TF_DeviceList* list, int index, TF_Status* status);
TF_CAPI_EXPORT const char* TF_DeviceListType(const TF_DeviceList* list, int index, TF_Status* status);
TF_CAPI_EXPORT int64_t TF_DeviceListMemoryBytes(const TF_DeviceList* list, int index, TF_Status* status);

#ifdef __cplusplus
}
#endif
