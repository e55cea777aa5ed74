#pragma once

#include <string>

#include "tensorflow_lite/core/status.h"

namespace tailor {

// A zip archive's directory counts from the start of the file. If `appended` ends in one, this makes it right for
// bytes that start at `position`. Anything else is left alone.
Status MoveArchive(std::string& appended, size_t position);

}  // namespace tailor
