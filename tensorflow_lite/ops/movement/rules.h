// Ops that rearrange elements. Each is a rule that says, in elements, which pieces make up its output, so that one rule
// serves every type.
#pragma once

#include <vector>

#include "tensorflow_lite/plan/lowering.h"
#include "tensorflow_lite/steps/copy.h"

namespace tailor::ops {

struct Rearrangement {
  Rearrangement();
  ~Rearrangement();

  void Add(Value* source, Piece piece);

  Shape shape;
  std::vector<Value*> sources;
  std::vector<Piece> pieces;
  const kernels::TransposeKernels* transposes = nullptr;
};

using Rule = Status (*)(Lowering& op, Rearrangement& result);

// A value with the rearranged elements of `like`'s type: a view where that will do, else the output of a new step.
Value* Rearrange(Lowering& op, const Value& like, Rearrangement& rearrangement);

// Lowers a one-output op for a type of whole bytes.
Status LowerRule(Lowering& op, Rule rule);

// A constant of `like`'s type that stands for zero: its zero point if it is quantized.
Value* ZeroOf(Program& program, const Value& like);

// Surrounds `input` with the one element of `filler`. `amounts` has a pair, before and after, for each axis.
Status Surround(Value* input, Value* filler, const int64_t* amounts, Rearrangement& result);

// The rules that also apply to strings or to packed integers.
Status ConcatenationRule(Lowering& op, Rearrangement& result);
Status ExpandDimsRule(Lowering& op, Rearrangement& result);
Status FillRule(Lowering& op, Rearrangement& result);
Status ReshapeRule(Lowering& op, Rearrangement& result);
Status SliceRule(Lowering& op, Rearrangement& result);
Status SqueezeRule(Lowering& op, Rearrangement& result);
Status StridedSliceRule(Lowering& op, Rearrangement& result);
Status TileRule(Lowering& op, Rearrangement& result);
Status TransposeRule(Lowering& op, Rearrangement& result);

}  // namespace tailor::ops
