#pragma once

namespace tailor {

// The kind of a step, other than a CopyStep, that fills its one output with elements of its one input. It works on any
// type, and looks at `inputs` and `outputs` only once prepared, so that rewrites may replace them.
inline constexpr char kRearranging[] = "rearranging";

}  // namespace tailor
