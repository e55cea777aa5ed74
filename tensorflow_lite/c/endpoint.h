// A subgraph as C callers see it: its executor, and a TfLiteTensor for each input and output that is kept up to date.
#pragma once

#include <memory>
#include <vector>

#include "tensorflow/lite/c/c_api.h"
#include "tensorflow_lite/c/errors.h"
#include "tensorflow_lite/runtime/interpreter.h"

namespace tailor::c {

class Endpoint {
 public:
  Endpoint(Interpreter& interpreter, int subgraph, const ErrorReporter& reporter);
  ~Endpoint();

  // The index is the file's, and valid.
  TfLiteTensor* tensor(int index);
  bool IsInput(int index) const { return by_index_[index] && by_index_[index]->is_input; }

  // The index is an input's.
  TfLiteStatus Resize(int index, const int* dims, int rank);
  TfLiteStatus Allocate();
  TfLiteStatus Invoke();

  // For a tensor of this endpoint's, whose `allocation` points here.
  TfLiteStatus WriteString(const TfLiteTensor& tensor, const void* data, size_t size);

  const ErrorReporter& reporter;
  std::vector<TfLiteTensor*> inputs, outputs;  // by position

 private:
  struct Handle {
    TfLiteTensor tensor;
    int index;
    bool is_input;
    const Value* value = nullptr;
  };

  std::vector<TfLiteTensor*> Tensors(const std::vector<int>& indices);
  void Refresh(Handle& handle);
  TfLiteStatus RefreshAndReport(const Status& status);

  Environment& environment_;
  Executor& executor_;
  std::vector<std::unique_ptr<Handle>> handles_;
  std::vector<Handle*> by_index_;
  bool values_last_ = false;  // the next run leaves each handle its value and its shape
};

}  // namespace tailor::c
