#pragma once

#include "tensorflow_lite/delegate/backend.h"

namespace tailor::delegate {

// Gathers a program's candidates into as few parts as their dependencies allow, and compiles each for the device.
Status Partition(Program& program, Backend& backend, float tolerance);

}  // namespace tailor::delegate
