// Ops that pick rows by index. Each is a rule that describes the gather, so that one rule serves every type.
#pragma once

#include "tensorflow_lite/plan/lowering.h"
#include "tensorflow_lite/steps/gather.h"

namespace tailor::ops {

using GatherRule = Status (*)(Lowering& op, Gather& gather, Shape& shape);

Status DescribeGather(Lowering& op, Gather& gather, Shape& shape);
Status DescribeGatherNd(Lowering& op, Gather& gather, Shape& shape);
Status DescribeEmbeddingLookup(Lowering& op, Gather& gather, Shape& shape);

// For a type of whole bytes.
Status LowerGatherRule(Lowering& op, GatherRule rule);

}  // namespace tailor::ops
