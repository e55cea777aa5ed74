#pragma once

#include "tensorflow_lite/plan/program.h"

namespace tailor {

// Gives every arena value that the steps use a place in `arena`. Values that are never alive together share memory.
Status LayOutArena(Program& program, Buffer& arena);

}  // namespace tailor
