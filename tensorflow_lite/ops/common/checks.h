// Checks and option decoding that many ops share.
#pragma once

#include "tensorflow_lite/core/window.h"
#include "tensorflow_lite/plan/lowering.h"

namespace tailor::ops {

// `role` names the value in the error: "the bias".
Status ExpectType(const Value& value, DataType type, const char* role);
Status ExpectRank(const Value& value, int rank, const char* role);
// One finite, positive scale, and a zero point that the type can hold.
Status ExpectQuantized(const Value& value, const char* role);

// The whole range for the types that hold quantized activations, else unbounded.
Clamp RangeOf(DataType type);

// Brings an axis in [-rank, rank) into [0, rank).
Status ResolveAxis(int64_t axis, int rank, int& resolved);

// The file format's ActivationFunctionType.
enum class Activation { kNone, kRelu, kReluN1To1, kRelu6, kTanh, kSignBit };

// The bounds that a fused activation puts on `output`, within the range of its type if that is quantized.
Status FusedClamp(int activation, const Value& output, Clamp& clamp);

// Checks a window's size, stride and dilation, and works out its padding and the output's length for the format's
// padding mode (0 is SAME, 1 is VALID).
Status ResolveWindow(int padding_mode, int input_length, WindowAxis& axis, int& output_length);

}  // namespace tailor::ops
