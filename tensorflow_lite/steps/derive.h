#pragma once

#include "tensorflow_lite/plan/program.h"

namespace tailor {

// A value that `convert` makes from `source`, such as weights in another order. From a constant it is a constant,
// shared under `key`, which must determine the conversion; otherwise a step is appended to compute it.
Value* Derive(Program& program, Value* source, std::initializer_list<int64_t> key, DataType type, const Shape& shape,
              Constant::Convert convert);

// Per-channel weights' quantization and a bias, for weights whose output channels are repeated `times` over.
const Quantization* RepeatChannels(Program& program, const Quantization& quantization, int64_t times);
Value* RepeatBias(Program& program, Value* bias, int64_t times);

// int16 values as int8 of the given shape: first all their low bytes, less 128, and then all their high bytes.
Value* SplitWords(Program& program, Value* words, const Shape& shape);

// Weights of 2 or 4 bits as int8; any others unchanged.
Status WidenWeights(Program& program, Value*& weights);

}  // namespace tailor
