// Statuses, types, tensors and devices, between the C interface and the graph.
#pragma once

#include "tensorflow/c/c_api.h"
#include "tensorflow_lite/graph/symbol.h"

struct TF_Status {
  TF_Code code = TF_OK;
  std::string message;
};

struct TF_DeviceList {};

namespace tailor::graph::c {

inline constexpr char kDevice[] = "/job:localhost/replica:0/task:0/device:CPU:0";

// These return whether it is a success. `code` replaces the one that an error would have.
bool Report(const Status& result, TF_Status* status);
bool Report(const Status& result, TF_Code code, TF_Status* status);

// Empty, or some way to name the one processor.
Status CheckDevice(const std::string& device);

TF_DataType ToC(DataType type);
// "float32", or a name that no type has.
std::string NameOf(TF_DataType type);

// Both copy.
Status FromC(const TF_Tensor* tensor, Ref& value);
Status ToC(const Symbol& value, TF_Tensor*& tensor);

}  // namespace tailor::graph::c
