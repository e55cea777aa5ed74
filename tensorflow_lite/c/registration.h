// Runs an op that was written as a TfLiteRegistration, by way of tailor_op.h.
#pragma once

#include "tensorflow/lite/c/common.h"
#include "tensorflow_lite/c/custom_ops.h"

namespace tailor::c {

void AddRegistration(CustomOps& ops, const char* name, const TfLiteRegistration* registration, int min_version,
                     int max_version);

}  // namespace tailor::c
