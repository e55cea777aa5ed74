// Arithmetic on the pieces of copies.
#pragma once

#include <memory>

#include "tensorflow_lite/steps/copy.h"

namespace tailor::optimize {

// Appends what `reader` becomes if it takes the elements that `writer` writes straight from the writer's source: one
// piece, or none if it reads nothing of those. False if their loops do not line up.
bool ComposePieces(const Piece& writer, const Piece& reader, std::vector<Piece>& composed);

// A copy with the result of `reader` that does not read the output of `writer`, or null.
std::unique_ptr<CopyStep> ComposeSteps(const CopyStep& writer, const CopyStep& reader);

int64_t NanosecondsOf(const CopyStep& copy);

}  // namespace tailor::optimize
