// Turns ops written against tailor_op.h into ops that the planner can lower.
#pragma once

#include <string>
#include <vector>

#include "tensorflow/lite/c/tailor_op.h"
#include "tensorflow_lite/plan/environment.h"

namespace tailor::c {

TfLiteType PublicType(DataType type);
TfLiteQuantizationParams PublicQuantization(const Quantization& quantization);

class CustomOps : public TailorOpRegistry {
 public:
  CustomOps();

  // A later op replaces an earlier one of the same name. `owner` is kept for as long as the op may be called.
  TfLiteStatus Add(const TailorOp* op, std::shared_ptr<void> owner = nullptr);
  // Fails if any op was refused.
  Status CopyTo(Options& options) const;

 private:
  std::vector<CustomOp> ops_;
  const char* refusal_ = nullptr;
};

}  // namespace tailor::c
