#pragma once

#include "tensorflow_lite/ops/movement/rules.h"

namespace tailor::ops {

Status PackRule(Lowering& op, Rearrangement& result);
bool NeedsRequantizing(const Value& input, const Value& output);

}  // namespace tailor::ops
