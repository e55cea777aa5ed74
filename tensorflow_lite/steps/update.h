#pragma once

#include "tensorflow_lite/plan/program.h"

namespace tailor {

// What becomes of a position at which the update does not fit.
enum class Overhang { kClamp, kRefuse };

inline constexpr char kUpdate[] = "update";  // the step's kind

// output = whole, with `update` written at the position that `starts` gives for the leading axes. The values have one
// rank and type, and the update is no larger than the whole. It works in place when the whole is not needed later.
std::unique_ptr<Step> NewUpdateStep(Value* whole, Value* update, Value* starts, Value* output, Overhang overhang);

}  // namespace tailor
