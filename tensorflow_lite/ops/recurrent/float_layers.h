// The recurrent ops with float activations. `product` decides what type their weights have.
#pragma once

#include "tensorflow_lite/ops/recurrent/operands.h"

namespace tailor::ops {

Status LowerFloatLstm(Lowering& op, Product product);
Status LowerFloatRnn(Lowering& op, Product product);
Status LowerFloatSvdf(Lowering& op, Product product);

// The basic kernel type of LSTM.
Status LowerFloatBasicLstm(Lowering& op, Product product);

}  // namespace tailor::ops
